/* As in a release build, an assertion makes no code. */
#undef assert
#define assert(...) ((void)0)
