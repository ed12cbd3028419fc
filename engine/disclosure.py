"""Which of a game's throws may be told afterwards."""

from kinito.engine.dice import Dice
from kinito.engine.events import BluffTold, Revealed
from kinito.engine.story import Story


def public_dice(story: Story) -> dict[int, Dice]:
    """By throw: those that were revealed and, once the table has asked for its confessions, all of finished rounds."""
    last = story.last
    dice: dict[int, Dice] = {}
    for step in story.steps if last.confessed else ():
        if step.throw and step.dice and step.round < last.round:
            dice[step.throw] = step.dice
    # A second throw can move to the next round, when the claim that went unheard before it ended its own.
    if last.cup:
        dice.pop(last.cup.throw, None)
    dice |= revealed_dice(story)
    return dice


def revealed_dice(story: Story) -> dict[int, Dice]:
    told = (event for step in story.steps for event in step.events if isinstance(event, Revealed | BluffTold))
    return {event.throw: event.dice for event in told}
