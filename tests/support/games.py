"""Short ways to play a game in a test, and a player of random but plausible ones."""

from itertools import count

from kinito.engine import Referee, Refused, actions, load_rules
from kinito.engine.claims import Claim
from kinito.engine.dice import RUNGS, THROWS
from kinito.engine.history import first_step, next_step
from kinito.engine.rule_files import SHIPPED, rules_from_table
from kinito.engine.scripts.lines import parse_line
from kinito.engine.transitions import apply
from kinito.engine.view import legal_claims

NAMES = ("Ana", "Bea", "Caro", "Dani")


def referee(script="", rules="sumas", names=NAMES):
    """Lines are separated by semicolons, and all must be allowed."""
    playing = Referee(rules_from_table(rules) if isinstance(rules, dict) else load_rules(rules), names)
    for line in script.split(";"):
        playing.play(line)
    return playing


def refusal(playing, line):
    before = playing.view()
    try:
        playing.play(line)
    except Refused as refused:
        assert playing.view() == before
        return refused.reason
    return None


def drinks(view):
    return {player["name"]: player["drinks"] for player in view["players"] if player["drinks"]}


class History:
    """A game in memory, played by actions."""

    def __init__(self, rules="sumas", names=NAMES, first_id=0, confessions=False):
        rules = load_rules(rules) if isinstance(rules, str) else rules
        self.last = first_step(
            first_id, rules, actions.Start(tuple(map(actions.Profile, names)), confessions=confessions)
        )
        self.steps, self._ids = {first_id: self.last}, count(first_id + 1)

    @property
    def game(self):
        return self.last.game

    def play(self, *moves):
        for action in moves:
            self.last = next_step(next(self._ids), self.last, action, self.steps.get)
            self.steps[self.last.id] = self.last
        return self

    def script(self, lines):
        for line in filter(str.strip, lines.replace("\n", ";").split(";")):
            self.play(parse_line(line, self.game))
        return self

    def attempt(self, action):
        """The reason it was refused, or None."""
        try:
            self.play(action)
        except Refused as refused:
            return refused.reason
        return None


def random_rules(random):
    if random.random() < 0.5:
        return load_rules(random.choice(SHIPPED[:3]))
    switches = ("must_beat", "kinito_needs_throw", "open_kinito", "open_duel", "keep_dice", "free_pairs")
    effects = ("manda", "regla", "ruleta", "todos", "sentido", "nada", {"text": "canta"})
    return rules_from_table(
        {
            "name": "de la casa",
            "based_on": random.choice(SHIPPED),
            **{switch: random.random() < 0.5 for switch in switches},
            "y_subiendo": random.choice(("any", "pairs", "none")),
            "unthrown_pass": random.choice(("any", "rising_pairs", "none")),
            "duel_goes": random.choice(("back", "anywhere")),
            "duel_stake": random.choice(("adds", "doubles")),
            "kinitos": random.choice((["2-1", "6-5"], ["2-1"])),
            "special_cuts": random.random() < 0.5,
            "duel_throws": random.randint(1, 4),
            "specials": {throw: random.choice(effects) for throw in ("1-3", "1-4", "2-3", "3-3", "4-6")},
        }
    )


def every_kind_of_action(random, game):
    """One of each, with arguments that are usually, but not always, sensible. Looks at no hidden dice."""

    def someone():
        return random.choice([player.id for player in game.players] * 5 + [99])

    def some_round():
        return game.round - random.randint(0, 4)

    def dice():
        return random.choice([*THROWS, (1, 2), (6, 5), (3, 2), (0, 7)])

    legal = legal_claims(game)
    claim = Claim(random.choice(list(RUNGS)), random.random() < 0.3)
    if legal and random.random() < 0.9:
        claim = Claim.from_text(random.choice([*legal[:3], legal[-1]]))
    target = someone() if random.random() < (0.5 if claim.is_kinito else 0.02) else None
    seats = [player.id for player in game.seated]
    profile = actions.Profile(random.choice(("Eva", "Iñaki", "A, #1", "🎲", "", "Ana")), limit=random.choice((None, 2)))
    named = [*(actions.Seat(player.name, player.id) for player in game.seated), actions.Seat(profile.name)]
    return {
        actions.Throw(dice()): 20,
        actions.Throw(dice(), keeps_first=True): 4,
        actions.Throw(after_pair=random.random() < 0.5): 2,
        actions.Throw(doubt="cocked"): 2,
        actions.Throw(dice(), after_unheard=True): 3,
        actions.Throw(dice(), continues=True): 3,
        actions.DoubtTurn(): 0.7,
        actions.SetAside(shown=random.random() < 0.6): 1,
        actions.NameDrinker(random.choice((someone(), someone(), None)), random.choice((None, some_round()))): 3,
        actions.MakeClaim(claim, target, unwatched=random.random() < 0.05): 25,
        actions.MissedClaim(claim, target): 5,
        actions.Lift(): 10,
        actions.AskClaim(): 2,
        actions.Show(): 8,
        actions.Redirect(someone()): 2,
        actions.GiveUp(): 1,
        actions.Ruleta(random.randint(0, 6)): 5,
        actions.HandOut((someone(), someone(), someone())): 2,
        actions.SetRule(random.choice(("con la izquierda", "", "#1; <b>"))): 2,
        actions.Breach(someone()): 1,
        actions.Fine(someone()): 1,
        actions.OwnUp(): 1,
        actions.MoveDrink(random.randint(0, 4), random.choice((someone(), None))): 1,
        actions.NameShower(someone(), random.choice((None, some_round()))): 1,
        actions.MoveRounds(*sorted((some_round(), some_round())), random.randint(-2, 2)): 1,
        actions.InferTurn(someone(), random.choice((someone(), None)), random.random() < 0.6, (someone(),)): 1.5,
        actions.Attribute(some_round(), *(random.choice((someone(), None)) for _ in "ab"), (someone(),)): 1.5,
        actions.Knock(): 1,
        actions.DoubtDice(): 0.5,
        actions.EnterDice(dice()): 8,
        actions.Dismiss(): 3,
        actions.Undo(): 4,
        actions.Void(): 0.5,
        actions.GiveTurn(someone()): 1,
        actions.GiveTurn(someone(), someone()): 1,
        actions.CorrectDice(dice(), random.choice((None, some_round()))): 4,
        actions.Expose(): 0.3,
        actions.SetSeats(tuple(random.sample(named, random.randint(len(named) - 2, len(named))))): 0.5,
        actions.Join(profile): 1,
        actions.Leave(someone()): 1,
        actions.Away(someone()): 1,
        actions.Back(someone()): 2,
        actions.Reseat(tuple(random.sample(seats, len(seats)))): 0.5,
        actions.EditPlayer(someone(), profile): 0.3,
        actions.SetUnit(random.choice(list(actions.Unit))): 0.2,
        actions.End(): 0.3,
        actions.Confess(): 3,
        actions.Reopen(): 10,
    }


def random_action(random, game):
    choices = every_kind_of_action(random, game)
    return random.choices(list(choices), list(choices.values()))[0]


def next_honest_move(game):
    """Uses no correction, undo or void."""
    if game.ended:
        return actions.Reopen()
    if game.ruleta:
        return actions.Ruleta(1)
    if game.question:
        return actions.EnterDice((1, 5)) if game.question.waiting else actions.Dismiss()
    if game.duel and (game.rules.open_duel or game.standing.shown) and not (game.thrown and legal_claims(game)):
        return actions.Throw((1, 5))
    if game.thrown:
        return actions.MakeClaim(Claim.from_text(legal_claims(game)[0]))
    return actions.Lift() if game.standing and game.cup else actions.Throw((1, 5))


def assert_never_stuck(game):
    number = game.round
    for _ in range(20):
        if (game := apply(game, next_honest_move(game))[0]).round != number:
            return
    raise AssertionError("plain play does not end this round")
