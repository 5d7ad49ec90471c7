"""What a Foundry dnd5e character's effects do to their Strength."""

import pytest

from tests.app.import_actors import read, stats, with_effect


@pytest.mark.parametrize(
    ("actor", "strength"),
    [
        (with_effect(), 21),
        (with_effect(2, "+2"), 12),
        (with_effect(2, "-2"), 8),
        (with_effect(4, "8"), 10),
        (with_effect(5, "8"), 8),
        (with_effect(equipped=False), 10),
        (with_effect(attunement="required", attuned=False), 10),
        (with_effect(attunement="required", attuned=True), 21),
        (with_effect(attunement=1), 10),
        (with_effect(effect={"disabled": True}), 10),
        (with_effect(effect={"transfer": False}), 10),
    ],
)
def test_foundry_effects_on_strength(actor, strength):
    assert stats(read(actor))["strength"] == strength


def test_an_effect_that_cannot_be_worked_out_is_said_first():
    assert "is not applied" in read(with_effect(2, "@prof")).doubts[0]
