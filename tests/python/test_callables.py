"""Nothing that a callable does is dropped in silence."""

import copy
import pickle

import gnet
import pytest


def left_after(function):
    builder = gnet.Builder("m")
    builder.place("a")
    builder.place("b", characteristic=function)
    builder.place("spare", keep=True)
    builder.transition("Z", "a", "b")
    builder.token("t", "a", {"x": 1})
    return builder.build().run().left[0].chars


@pytest.mark.parametrize("function", [lambda t: t.x + 1, lambda t: t.x - 1, lambda t: {"x": 2}, lambda t: [t.x, 2]])
def test_a_returned_value_raises(function):
    with pytest.raises(TypeError, match="which no characteristic receives"):
        left_after(function)


@pytest.mark.parametrize(
    "function",
    [
        lambda t: t.chars.__setitem__("x", 2),
        lambda t: t.chars.update(x=2),
        lambda t: t.chars.pop("x"),
        lambda _, sim: sim.params.update(n=2),
    ],
)
def test_a_write_to_a_copy_raises(function):
    with pytest.raises(TypeError, match="read-only copy"):
        left_after(function)


@pytest.mark.parametrize(
    "function",
    [
        lambda t: setattr(t, "x", 2),
        lambda t: (setattr(t, "x", 2), t.hold(1)),
        lambda t: setattr(t, "x", 2) or (t.x > 5 and t.hold(1)),
        lambda t, sim: setattr(t, "x", 2) or sim.add_token("spare"),
    ],
)
def test_a_lambda_may_act(function):
    assert left_after(function) == {"x": 2}


def test_a_copy_can_be_kept():
    kept = []
    left_after(lambda t: kept.append(t.chars))
    for own in dict(kept[0]), copy.deepcopy(kept[0]), pickle.loads(pickle.dumps(kept[0])), kept[0].copy():
        own["y"] = 2
        assert own == {"x": 1, "y": 2}
