import ast
import functools
import inspect

import pytest


def with_sign_flipped(kernel, variable):
    """The kernel as plain Python, with `variable = x` made `variable = -(x)`."""
    if isinstance(kernel, functools.partial):
        return functools.partial(with_sign_flipped(kernel.func, variable), *kernel.args)
    tree = ast.parse(inspect.getsource(kernel))
    tree.body[0].decorator_list = []
    (assignment,) = (
        node
        for node in ast.walk(tree)
        if isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) == variable
    )
    assignment.value = ast.UnaryOp(ast.USub(), assignment.value)
    scope = dict(kernel.__wrapped__.__globals__)
    exec(compile(ast.fix_missing_locations(tree), "<flipped>", "exec"), scope)
    return scope[kernel.__name__]


@pytest.fixture
def flip():
    return with_sign_flipped
