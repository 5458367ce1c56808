"""Finds what each name in a unit refers to, reading statements in llvm-tblgen's order and by its scopes."""

from collections.abc import Container, Iterable, Iterator
from contextlib import contextmanager

from webref.model.records.record import RecordSet
from webref.model.source.symbols import Role, TablegenKind
from webref.parsing import syntax
from webref.parsing.syntax import Block, ClassRef, Declaration, Name, Statement
from webref.parsing.unit_syntax import Inclusion
from webref.tablegen.scopes import Binding, Shape, element_of
from webref.tablegen.value_resolver import Mention, ValueResolver

# Each file's nesting is bounded by the parser. This bounds what the files that include it add.
MAX_NESTING_AROUND_INCLUDE = 60

Parents = tuple[Shape, ...]


def resolve(
    root: Inclusion, records: RecordSet | None, paths: Container[str] | None = None
) -> dict[str, list[Mention]]:
    """Every use and definition of a name, by path, in all files or only in `paths`. Without `records`, a name
    that only expansion spells stays unresolved."""
    resolver = _Resolver(root, records, paths)
    resolver.block(root.file.statements)
    for path, name, within in resolver.casts:
        found = resolver.find_global(name.text)
        if found and found.kind == "record":
            resolver.mentions[path].append(Mention(name, "reference", (found,), within))
    return resolver.mentions


class _Resolver(ValueResolver):
    def __init__(self, root: Inclusion, records: RecordSet | None, paths: Container[str] | None) -> None:
        super().__init__(root, records, paths)
        self._multiclasses: dict[str, Binding] = {}
        self._multiclass: Binding | None = None
        # The parents of each kind of record that a multiclass makes, in order of appearance.
        self._products: dict[Binding, dict[Parents, None]] = {}
        self._made: dict[Parents, None] = {}  # the same for the innermost `let ... in`
        self._forward: dict[str, Binding] = {}
        self._depth = 0

    def block(self, statements: Block) -> None:
        self._depth += 1
        for statement in statements:
            self._statement(statement)
        self._depth -= 1

    def _statement(self, node: Statement) -> None:
        match node:
            case syntax.Let():
                self._body_let(node)
            case syntax.Def():
                self._def(node)
            case Declaration():
                self._field(node)
            case syntax.Defm():
                self._defm(node)
            case syntax.Class():
                self._class(node)
            case syntax.Multiclass():
                self._define_multiclass(node)
            case syntax.LetIn():
                self._let_in(node)
            case syntax.Defvar():
                self._defvar(node)
            case syntax.Foreach():
                self._foreach(node)
            case syntax.If():
                self.visit(node.condition)
                self._scoped_block(node.body)
                self._scoped_block(node.otherwise)
            case syntax.Defset():
                defset = self.define("defset", node.name, node, self.type(node.type))
                self.block(node.body)
                self.globals[defset.name] = defset
            case syntax.Deftype():
                self.aliases[node.name.text] = self.define("type", node.name, node, self.type(node.type))
            case syntax.Assert():
                self.visit(node.condition, node.message)
            case syntax.Dump():
                self.visit(node.value)
            case syntax.Include():
                self._include(node)

    def _scoped_block(self, statements: Block) -> None:
        with self.inner_scope():
            self.block(statements)

    def _include(self, node: syntax.Include) -> None:
        included = self.inclusion.included_by(node)
        if included and self._depth <= MAX_NESTING_AROUND_INCLUDE:
            outer = self.inclusion
            self.enter(included)
            self.block(included.file.statements)
            self.enter(outer)

    @contextmanager
    def _inside(self, binding: Binding) -> Iterator[None]:
        """The defs of a multiclass count as a part of it."""
        outer, self.within = self.within, self.within or binding
        with self.inner_scope():
            yield
        self.within = outer

    def _defvar(self, node: syntax.Defvar) -> None:
        names = self.scope.variables if self.scope.outer else self.globals
        names[node.name.text] = self.define("variable", node.name, node, self.value(node.value))

    def _foreach(self, node: syntax.Foreach) -> None:
        item = element_of(self.value(node.values))
        with self.inner_scope():
            self.define_variable(node.variable, item)
            self.block(node.body)

    def _field(self, node: Declaration) -> None:
        assert self.scope.record
        self.scope.record.fields[node.name.text] = self.define("field", node.name, node, self.type(node.type))
        self.visit(node.value)

    def _body_let(self, node: syntax.Let) -> None:
        assert self.scope.record
        self.mention(node.name, self.scope.record.find(node.name.text), "assignment")
        self.ranges(node.bits)
        self.visit(node.value)

    def _let_in(self, node: syntax.LetIn) -> None:
        for let in node.lets:
            self.ranges(let.bits)
            self.visit(let.value)
        outer, self._made = self._made, {}
        self._scoped_block(node.body)
        # Which fields it names is known only from the records in its block.
        shapes = [Shape(parents) for parents in self._made]
        outer.update(self._made)
        self._made = outer
        for let in node.lets if self.is_wanted else ():
            fields = dict.fromkeys(filter(None, (shape.find(let.name.text) for shape in shapes)))
            self.mentions[self.inclusion.path].append(
                Mention(let.name, "assignment", tuple(fields), self.within)
            )

    def _produce(self, products: Iterable[Parents]) -> None:
        for parents in products:
            self._made[parents] = None
            if self._multiclass:
                self._products[self._multiclass][parents] = None

    def _template_args(self, owner: Binding, declarations: Iterable[Declaration]) -> None:
        self.scope.variables = owner.arguments = {}
        for node in declarations:
            self.scope.variables[node.name.text] = self.define(
                "argument", node.name, node, self.type(node.type)
            )
            self.visit(node.value)

    def _record_body(self, shape: Shape, node: syntax.Class | syntax.Def, role: Role) -> None:
        with self.inner_scope(shape):
            for parent in node.parents:
                target = self.classes.get(parent.name.text)
                self.class_ref(parent, target, role)
                shape.parents += self.shapes_of([target])
            self._produce([shape.parents])
            self.block(node.body)

    def _class(self, node: syntax.Class) -> None:
        binding = self._class_binding(node)
        assert isinstance(binding.type, Shape)
        self.classes[binding.name] = binding
        with self._inside(binding):
            self._template_args(binding, node.template_args)
            self._record_body(binding.type, node, "base")
        binding.type.flatten()
        binding.bases = _known(node.parents, self.classes)

    def _class_binding(self, node: syntax.Class) -> Binding:
        """`class A;` is a definition unless a fuller one follows, which then takes over its uses."""
        name = node.name
        binding = self._forward.pop(name.text, None)
        if binding is None:
            binding = self.define("class", name, node, Shape())
        else:
            binding.path, binding.line, binding.column = self.inclusion.path, name.line, name.column
            binding.lines = node.line, node.last_line
            self.mention(name, binding, "definition")
        if not (node.template_args or node.parents or node.body):
            self._forward[name.text] = binding
        return binding

    def _define_multiclass(self, node: syntax.Multiclass) -> None:
        binding = self._multiclasses[node.name.text] = self.define("multiclass", node.name, node)
        self._products[binding] = {}
        outer, self._multiclass = self._multiclass, binding
        with self._inside(binding):
            self._template_args(binding, node.template_args)
            for parent in node.parents:
                self._produce(self._multiclass_ref(parent, "base"))
            self._scoped_block(node.body)
        self._multiclass = outer
        binding.bases = _known(node.parents, self._multiclasses)

    def _multiclass_ref(self, node: ClassRef, role: Role) -> list[Parents]:
        target = self._multiclasses.get(node.name.text)
        self.class_ref(node, target, role)
        return list(self._products[target]) if target else []

    def _def(self, node: syntax.Def) -> None:
        shape = self.def_shapes[self.inclusion.path, node.line] = Shape()
        binding = self._name_statement(node)
        if binding.kind == "record":
            binding.type = shape
            self.globals[binding.name] = binding
        with self._inside(binding):
            self._record_body(shape, node, "instantiation")

    def _defm(self, node: syntax.Defm) -> None:
        products: list[Parents] = []
        classes: list[Binding | None] = []
        with self._inside(self._name_statement(node)):
            for position, parent in enumerate(node.parents):
                # After the first parent, a name that is both means the class, as do all that follow it.
                if classes or (position and parent.name.text in self.classes):
                    classes.append(self.classes.get(parent.name.text))
                    self.class_ref(parent, classes[-1], "instantiation")
                else:
                    products += self._multiclass_ref(parent, "instantiation")
        added = self.shapes_of(classes)
        self._produce(tuple(dict.fromkeys(parents + added)) if added else parents for parents in products)

    def _name_statement(self, node: syntax.Def | syntax.Defm) -> Binding:
        """Defines the first literal piece of a def's or a defm's name or, with none, its keyword."""
        self.value(node.name, is_name=True)
        parts = node.name.parts if isinstance(node.name, syntax.Paste) else (node.name,)
        word = next(filter(None, map(self._literal, parts)), None)
        kind: TablegenKind = "defm" if isinstance(node, syntax.Defm) else "def"
        if word is None:
            word = Name(node.start, node.start + len(kind), "", *self.inclusion.file.position(node.start))
        elif kind == "def" and len(parts) == 1 and not self._multiclass:
            kind = "record"
        return self.define(kind, word, node)

    def _literal(self, part: syntax.Value | None) -> Name | None:
        if isinstance(part, Name) and self.is_bare_word(part):
            return part
        return self.quoted_name(part)


def _known(parents: Iterable[ClassRef], names: dict[str, Binding]) -> tuple[Binding, ...]:
    return tuple(names[parent.name.text] for parent in parents if parent.name.text in names)
