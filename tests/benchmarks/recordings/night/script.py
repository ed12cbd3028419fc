"""Writes what the players do, beat by beat. The engine's referee says what is legal, and what comes of it.

A beat is a dict with `what`, the `player` who does it, and its details.
A result hangs on the first beat that brings it about.
"""

import random
from dataclasses import dataclass, field

from benchmarks.recordings.night.plan import LIFTS, SPECIALS, Departure, Ending, Incident, Plan
from kinito.engine import Referee, load_rules
from kinito.engine.claims import Claim
from kinito.engine.dice import KINITOS

ROLLS = [tuple(sorted((one, other))) for one in range(1, 7) for other in range(1, 7)]
PLAIN = [dice for dice in ROLLS if dice not in KINITOS]
MISSES = [dice for dice in PLAIN if dice[0] != dice[1]]
SPECIAL_NAMES = {(1, 3): "mando tres vasos", (1, 4): "pongo una regla", (2, 3): "ruleta"}
EXCUSES = ["espera, que tiro otra vez", "no ha valido", "uy, repito"]
TAP, HOLD = 0.15, 1.6


@dataclass
class Round:
    plan: Plan
    beats: list = field(default_factory=list)
    lines: list = field(default_factory=list)  # as `kinito referee` reads them
    opener: str = ""
    away: str | None = None


def write_night(rules, players, plans, seed):
    """The rounds, and what each player has drunk by the end."""
    writer = _Writer(rules, players, random.Random(seed))
    rounds = [writer.write(plan) for plan in plans]
    return rounds, {player["name"]: player["drinks"] for player in writer.referee.view()["players"]}


class _Writer:
    def __init__(self, rules, players, rng):
        self.rules, self.players, self.rng = load_rules(rules), players, rng
        self.referee = Referee(self.rules, players)
        self._names = {player["id"]: player["name"] for player in self.referee.view()["players"]}
        self._round = self._away = self._actor = None

    def write(self, plan):
        self._round = Round(plan)
        self._depart(plan.incidents)
        self._climb(plan)
        if plan.ending in LIFTS:
            self._lift(plan.ending)
        elif plan.ending in SPECIALS:
            self._special(plan.ending)
        elif plan.ending is Ending.NEW_ROUND:
            self._beat("distraction")
            self._play("anula", self._say("new round", text="nueva ronda", player=self.rng.choice(self._present())))
        elif self.rules.open_duel:
            self._open_duel(plan.ending)
        else:
            self._closed_duel(plan.ending)
        return self._round

    def _depart(self, happenings):
        if Departure.RETURNS in happenings:
            self._play(f"vuelve {self._away}")
            self._away = None
        if Departure.WRONG_OPENER in happenings:
            self._play(f"le toca {self._another()}")
        if Departure.LEAVES in happenings:  # one whom the cup would soon have reached
            seat = self.players.index(self._holder()) + self.rng.choice([1, 1, 2])
            self._away = self.players[seat % len(self.players)]
            self._play(f"ausente {self._away}")
        self._round.opener, self._round.away = self._holder(), self._away

    def _climb(self, plan):
        incidents = [incident for incident in plan.incidents if isinstance(incident, Incident)]
        needs_claim = incidents or plan.ending in (*LIFTS, Ending.NEW_ROUND)
        turns = self.rng.choice([1, 2, 2, 3] if needs_claim else [0, 1])
        turn_of = {incident: self.rng.randrange(turns) for incident in incidents}
        passed = Incident.UNTHROWN_PASS in turn_of
        for turn in range(turns):
            incidents = {incident for incident, its_turn in turn_of.items() if its_turn == turn}
            self._turn(incidents, turns_left=turns - turn - 1 + passed, before_pass=passed and turn == turns - 1)
        if passed:
            self._pass_unthrown()

    def _turn(self, incidents, turns_left, before_pass):
        if Incident.COCKED in incidents:
            self._beat("throw", dice=None)
            self._beat("look")
            if self.rng.random() < 0.5:
                self._say("talk", text="ha quedado montado")
        if Incident.HONEST_SECOND_THROW in incidents:
            self._throw(PLAIN)
            self._say("talk", text=self.rng.choice(EXCUSES))
        if Incident.CHEATING_SECOND_THROW in incidents:
            self._throw([dice for dice in PLAIN if self._height(dice) < 2])
            self._beat("look")
        dice = self._throw(PLAIN)
        self._beat("look")
        if Incident.HECKLE in incidents:
            self._say("heckle", claim=self.rng.choice(self.rules.ladder[-4:]), player=self._another())
        choices = self._claims_leaving_room(turns_left)
        if before_pass and self.rules.must_beat:
            choices = [claim for claim in choices if claim.rising]
        claim = self._choose(choices, dice)
        slips = [other for other in self._claims_leaving_room(0) if other.rung != claim.rung and not other.rising]
        if Incident.CORRECTION in incidents:
            self._say("slip", claim=str(min(slips, key=lambda slip: self._distance(slip, claim))))
        self._claim(str(claim), "correction" if Incident.CORRECTION in incidents else "claim")
        self._hand_over()
        if Incident.ECHO in incidents:
            self._say("echo", claim=claim.rung)

    def _claims_leaving_room(self, turns_left):
        """Two rungs for each turn to come, so that even a slip of the tongue has somewhere to go."""
        highest = len(self.rules.ladder) - 2 - 2 * turns_left
        legal = [Claim.from_text(text) for text in self.referee.view()["claims"]]
        return [claim for claim in legal if self.rules.height(claim.rung) <= highest]

    def _choose(self, choices, dice):
        """Mostly the truth when it will do, and otherwise a small lie."""
        rising = self.rng.random() < 0.15
        choices = [claim for claim in choices if claim.rising == rising] or choices
        honest = [claim for claim in choices if claim.rung == self.rules.worth(dice)]
        if honest and self.rng.random() < 0.75:
            return honest[0]
        return self.rng.choices(choices, [0.65**step for step in range(len(choices))])[0]

    def _pass_unthrown(self):
        standing = self.referee.view()["claim"]
        claim = str(self.rng.choice([claim for claim in self._claims_leaving_room(0) if not claim.rising][:2]))
        self._claim(claim, "pass", **({"text": "lo paso"} if claim == standing else {}))
        self._hand_over()

    def _lift(self, way):
        first = len(self._round.beats)
        if way is Ending.CRY or (way is not Ending.SILENT and self.rng.random() < 0.4):
            self._say("cry")
        if way in (Ending.BUTTON, Ending.LEANING):
            self._beat("press", seconds=TAP if way is Ending.BUTTON else round(self.rng.uniform(1.5, 3), 2))
        self._beat("uncover")
        self._play("levanta", self._round.beats[first])

    def _special(self, way):
        is_ruleta = way in (Ending.RULETA_ON_WINDOW, Ending.RULETA_OFF_WINDOW)
        dice = self._throw([(2, 3)] if is_ruleta else [(1, 3), (1, 4)])
        self._beat("look")
        first = len(self._round.beats)
        if way is Ending.SPECIAL_BY_BUTTON or (is_ruleta and self.rng.random() < 0.5):
            self._beat("press", seconds=HOLD)
        self._beat("uncover")
        if self.rng.random() < 0.5:
            self._say("special", text=SPECIAL_NAMES[dice])
        self._play("enseña", self._round.beats[first])
        if is_ruleta:
            face = self.rng.randint(1, 6)
            self._play(f"tira {face}", self._beat("ruleta", face=face, on_window=way is Ending.RULETA_ON_WINDOW))

    def _closed_duel(self, ending):
        self._throw(self.rng.choice([KINITOS, MISSES]))
        self._beat("look")
        self._send_kinito()
        self._hand_over()
        if ending is Ending.KINITO_LIFTED:
            self._lift(Ending.LEANING)
            return
        for _ in range(self.rng.choice([1, 2]) if ending is Ending.DUEL_LIFTED else 0):
            self._throw_keeping_one(finds_kinito=self.rng.random() < 0.5)
            self._claim("kinito", "return")
            self._hand_over()
        if ending is Ending.DUEL_LIFTED:
            self._lift(Ending.BUTTON)
        else:
            self._throw_keeping_one(finds_kinito=False)
            self._give_up()

    def _throw_keeping_one(self, finds_kinito):
        kept, wanted = self.rng.sample(self.rng.choice(KINITOS), 2)
        self._throw([dice for dice in MISSES if kept in dice])
        self._beat("look")
        face = wanted if finds_kinito else self.rng.choice([face for face in range(1, 7) if face != wanted])
        self._play(f"tira {face} guarda {kept}", self._beat("throw", dice=sorted((kept, face)), kept=kept))
        self._beat("look")

    def _open_duel(self, ending):
        self._throw(MISSES if ending is Ending.FALSE_OPEN_KINITO else KINITOS)
        self._beat("look")
        self._send_kinito()
        self._beat("uncover", self._actor)
        if ending is Ending.FALSE_OPEN_KINITO:
            return
        self._hand_over()
        if ending is Ending.DUEL_GIVEN_UP:
            self._throw_in_the_open(PLAIN)
            self._give_up()
            return
        for _ in range(self.rng.randrange(2)):
            self._throw_in_the_open(PLAIN)
        self._throw_in_the_open(KINITOS)
        self._hand_over()
        while self.referee.view()["duel"]:
            self._throw_in_the_open(PLAIN)

    def _throw_in_the_open(self, among):
        self._throw(among)
        self._beat("uncover", self._actor)

    def _send_kinito(self):
        target = f" para {self._another()}" if self.rng.random() < 0.4 else ""
        self._claim(f"kinito{target}", "claim", **({"text": f"kinito{target}"} if target else {}))

    def _give_up(self):
        self._play("se rinde", self._say("give up", text="me rindo"))

    def _throw(self, among):
        dice = self.rng.choice(among)
        self._play(f"tira {dice[0]} {dice[1]}", self._beat("throw", dice=list(dice)))
        return dice

    def _claim(self, claim, role, **wording):
        standing = self.referee.view()["claim"]
        self._play(f"canta {claim}", self._say(role, claim=claim, against=standing, **wording))

    def _hand_over(self):
        self._beat("hand over", self._actor, to=self._holder())

    def _say(self, role, **details):
        return self._beat("say", role=role, **details)

    def _beat(self, what, player=None, **details):
        self._round.beats.append({"what": what, "player": player or self._holder(), **details})
        return self._round.beats[-1]

    def _play(self, line, beat=None):
        self._actor = self._holder()
        self._round.lines.append(line)
        for event in self.referee.play(line):
            if result := self._result(event):
                beat["result"] = result

    def _result(self, event):
        match event["type"]:
            case "verdict":
                names = {role: self._names[event[role]] for role in ("claimant", "loser")}
                return {"kind": "verdict", **names, **{key: event[key] for key in ("claim", "dice", "drinks")}}
            case "special_shown":
                return {"kind": "special", "player": self._names[event["player"]], "dice": event["dice"]}
            case "ruleta_spun":
                return {"kind": "ruleta", "loser": self._names[event["landed_on"]]}
        return None

    def _holder(self):
        return self._names[self.referee.view()["turn"]]

    def _another(self):
        return self.rng.choice([player for player in self._present() if player != self._holder()])

    def _present(self):
        return [player for player in self.players if player != self._away]

    def _height(self, dice):
        return self.rules.height(rung) if (rung := self.rules.worth(dice)) else -1

    def _distance(self, one, other):
        return abs(self.rules.height(one.rung) - self.rules.height(other.rung))
