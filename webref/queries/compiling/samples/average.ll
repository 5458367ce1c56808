define i32 @average(i32 %a, i32 %b) {
  %wide.a = zext i32 %a to i64
  %wide.b = zext i32 %b to i64
  %sum = add i64 %wide.a, %wide.b
  %half = lshr i64 %sum, 1
  %result = trunc i64 %half to i32
  ret i32 %result
}
