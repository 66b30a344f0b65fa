"""Cut a cell into its top-level statements, and find the names that each reads, binds or writes."""

import ast
import copy
import dis
import functools
from collections.abc import Iterator
from dataclasses import dataclass
from types import CodeType

DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
IMPORTS = (ast.Import, ast.ImportFrom)
READS = {"LOAD_NAME", "LOAD_GLOBAL", "DELETE_NAME", "STORE_GLOBAL"}
# Methods that change an array or a table of functions. NumPy's functions of these names, such as
# np.append, leave NumPy as it was: only its settings change it.
IN_PLACE = {"sort", "fill", "resize", "put", "partition", "update", "append", "pop", "setdefault"}
SETTINGS = {"seed", "set_printoptions", "seterr"}
# A statement that calls nothing but these cannot change an object.
HARMLESS = {"np", "print", "len", "round", "min", "max", "sum", "abs", "range", "zip", "enumerate"}


@dataclass(frozen=True)
class Statement:
    node: ast.stmt
    code: CodeType  # an expression is compiled so that running it gives its value
    binds: frozenset[str]
    reads: frozenset[str]
    late: frozenset[str]  # read by its functions and classes, whenever those are called
    writes: frozenset[str]  # changed in place, as in `W[0] = 1` or `shuffle(order)`
    late_writes: frozenset[str]
    view_of: frozenset[str]  # {"X"} for `first = X[:3]`, which shares X's numbers
    calls: bool  # does it call anything that might change an object?

    @functools.cached_property
    def text(self) -> str:
        return ast.dump(self.node)


@functools.lru_cache(maxsize=256)
def statements(source: str, filename: str) -> tuple[Statement, ...]:
    """The statements of a cell. An import of several names counts as one statement for each."""
    nodes = ast.parse(source, filename).body
    return tuple(describe(part, filename) for node in nodes for part in _one_name_each(node))


def describe(node: ast.stmt, filename: str = "") -> Statement:
    if isinstance(node, ast.Expr):
        code = compile(ast.Expression(node.value), filename, "eval")
    else:
        code = compile(ast.Module([node], []), filename, "exec")
    binds: set[str] = set()
    reads: set[str] = set()
    late: set[str] = set()
    for step, nested in instructions(code):
        if step.opname == "STORE_NAME" and not nested:
            binds.add(step.argval)
        elif step.opname in READS:
            if step.argval not in binds:
                reads.add(step.argval)
            if nested:
                late.add(step.argval)
    if isinstance(node, ast.ImportFrom) and node.names[0].name == "*":
        binds.add("*")
    written = _written(node)
    defines = isinstance(node, DEFINITIONS)
    declared = {name for n in ast.walk(node) if isinstance(n, ast.Global) for name in n.names}
    return Statement(
        node,
        code,
        binds=frozenset(binds),
        reads=frozenset(reads if defines else reads | binds & _perhaps_bound(node)),
        late=frozenset(late),
        writes=frozenset() if defines else frozenset(written & reads),
        late_writes=frozenset((written | declared) & late),
        view_of=frozenset(_viewed(node.value) if isinstance(node, ast.Assign) else ()),
        calls=any(isinstance(n, ast.Call) and not root(n.func) & HARMLESS for n in ast.walk(node)),
    )


def instructions(code: CodeType, nested: bool = False) -> Iterator[tuple[dis.Instruction, bool]]:
    """Each step of `code` in order, and whether it lies inside a function or a class.

    Compiled code has already settled which names are local, which a syntax tree has not.
    """
    for step in dis.get_instructions(code):
        if isinstance(step.argval, CodeType):
            yield from instructions(step.argval, nested=True)
        else:
            yield step, nested


def root(node: ast.AST) -> set[str]:
    """{"net"} for `net.layers[0].bias`. It is empty for what does not start with a name."""
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return {node.id} if isinstance(node, ast.Name) else set()


def stored_into(node: ast.AST) -> set[str]:
    """The names under which `node` assigns to an entry or an attribute."""
    found = set()
    for part in ast.walk(node):
        if isinstance(part, ast.Attribute | ast.Subscript) and not isinstance(part.ctx, ast.Load):
            found |= root(part)
        elif isinstance(part, ast.AugAssign):
            found |= root(part.target)
    return found


def names_in(node: ast.AST) -> set[str]:
    return {part.id for part in ast.walk(node) if isinstance(part, ast.Name)}


def _one_name_each(node: ast.stmt) -> Iterator[ast.stmt]:
    if not isinstance(node, IMPORTS):
        yield node
        return
    for alias in node.names:
        single = copy.copy(node)
        single.names = [alias]
        yield single


def _perhaps_bound(node: ast.stmt) -> set[str]:
    """Names that are bound under a condition, so that an earlier value may live on."""
    branches = (part for part in ast.walk(node) if isinstance(part, ast.If | ast.Try | ast.While))
    return {name for branch in branches for name in names_in(branch)}


def _written(node: ast.stmt) -> set[str]:
    found = stored_into(node)
    for part in ast.walk(node):
        match part:
            case ast.Call(func=ast.Attribute(attr=method) as callee):
                if method in (SETTINGS if root(callee) & {"np", "numpy"} else IN_PLACE | SETTINGS):
                    found |= root(callee)
            case ast.keyword(arg="out"):
                found |= root(part.value)
            case ast.Expr(value=ast.Call() as call) if root(call.func) != {"print"}:
                # A call whose result is thrown away is there to change something.
                found |= {given.id for given in call.args if isinstance(given, ast.Name)}
    for part in ast.walk(node):
        if isinstance(part, ast.For) and names_in(part.target) & found:
            found |= names_in(part.iter)
    return found


def _viewed(value: ast.expr) -> set[str]:
    match value:
        case ast.Tuple():
            return {name for entry in value.elts for name in _viewed(entry)}
        case ast.Call(func=ast.Attribute(attr="reshape" | "ravel" | "transpose") as callee):
            return root(callee)
    return root(value)
