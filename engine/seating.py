"""Who is at the table, and the beginning and end of a game."""

import re
from collections.abc import Collection
from dataclasses import replace

from kinito.engine.actions import (
    Away,
    Back,
    Confess,
    EditPlayer,
    End,
    Join,
    Leave,
    Profile,
    Reopen,
    Reseat,
    Seat,
    SetSeats,
    SetUnit,
    Start,
)
from kinito.engine.events import Known, PlayerChanged, SeatsSet, TableChanged
from kinito.engine.ledger.book import Ledger
from kinito.engine.peeks import announce
from kinito.engine.refusals import Reason, Refused
from kinito.engine.rounds import Events, void
from kinito.engine.rules import RuleSet
from kinito.engine.state import MAX_SEATS, MIN_SEATS, Asking, Game, Player
from kinito.engine.text import fold, tidy, words
from kinito.engine.totals import seated

MAX_NAME = 24
MAX_NICKNAMES = 4
MAX_LIMIT = 999
MAX_EVER_SEATED = 60
# The first six are the furthest apart on an LED, and from the verdict's red and green and the amber of a question.
COLOURS = (
    "#3d7bff", "#ff4fd8", "#22e6e6", "#ffffff", "#a05cff", "#e8f542",
    "#ff9e9e", "#8fffc2", "#9ecbff", "#ffc9f0", "#c9a97a", "#18a999",
)  # fmt: skip


def new_game(rules: RuleSet, start: Start) -> Game:
    if len(start.players) < MIN_SEATS:
        raise Refused(Reason.TOO_FEW_PLAYERS)
    game = Game(rules, (), holder=0, unit=start.unit, confessions=start.confessions)
    chosen = {profile.colour.lower() for profile in start.players if profile.colour}
    for profile in start.players:
        _seat(game, profile, chosen)
    if not 0 <= start.opener < len(game.players):
        raise Refused(Reason.UNKNOWN_PLAYER)
    game.holder = game.players[start.opener].id
    game.ledger = seated(Ledger(first_opener=game.holder), game)
    return game


def find_player(game: Game, name: str, among: Collection[Player] = ()) -> Player | None:
    """By name or nickname, as typed or heard. By default among those seated."""
    for blur in (fold, words):
        found = [p for p in among or game.seated if blur(name) and blur(name) in map(blur, (p.name, *p.nicknames))]
        if len(found) == 1:
            return found[0]
    return None


def is_numbered(player: Player) -> bool:
    """A seat of a game that began with no phone, which nobody has named."""
    return re.fullmatch(r"Jugador \d+", player.name) is not None


def _seat(game: Game, profile: Profile, reserved: Collection[str] = ()) -> Player:
    # Someone who comes back finds their drinks waiting.
    known = next((p for p in game.players if p.left and fold(p.name) == fold(profile.name)), None)
    if len(game.seated) >= MAX_SEATS or (not known and len(game.players) >= MAX_EVER_SEATED):
        raise Refused(Reason.TOO_MANY_PLAYERS)
    if known:
        profile = _as_before(game, known, profile)
    worn = {p.colour for p in game.seated}
    free = [colour for colour in (*([known.colour] if known else []), *COLOURS) if colour not in worn]
    colour = min(free, key=lambda colour: colour in reserved)
    player = _described(game, replace(known or Player(len(game.players) + 1, "", ""), colour=colour), profile)
    game.players = (*(p for p in game.players if p.id != player.id), replace(player, left=False, away=False))
    return player


def _as_before(game: Game, known: Player, profile: Profile) -> Profile:
    """Coming back drops nothing that was said of them: only an edit does."""
    taken = _names_taken(game, known)
    return Profile(
        known.name,
        profile.colour,
        profile.nicknames or tuple(nickname for nickname in known.nicknames if fold(nickname) not in taken),
        profile.alcohol_free or known.alcohol_free,
        known.limit if profile.limit is None else profile.limit,
    )


def _names_taken(game: Game, player: Player) -> set[str]:
    others = [other for other in game.players if other.id != player.id]
    return {fold(word) for other in others for word in (other.name, *(() if other.left else other.nicknames))}


def _described(game: Game, player: Player, profile: Profile) -> Player:
    name = tidy(profile.name)
    if len(profile.nicknames) > MAX_NICKNAMES:
        raise Refused(Reason.TOO_MANY_NICKNAMES)
    nicknames = tuple(dict.fromkeys(n for n in map(tidy, profile.nicknames) if n and fold(n) != fold(name)))
    if not fold(name):
        raise Refused(Reason.EMPTY_NAME)
    if any(len(word) > MAX_NAME for word in (name, *nicknames)):
        raise Refused(Reason.LONG_NAME)
    if _names_taken(game, player) & {fold(word) for word in (name, *nicknames)}:
        raise Refused(Reason.DUPLICATE_NAME)
    colour = (profile.colour or player.colour).lower()
    if not re.fullmatch(r"#[0-9a-f]{6}", colour):
        raise Refused(Reason.BAD_COLOUR)
    if profile.limit is not None and not 1 <= profile.limit <= MAX_LIMIT:
        raise Refused(Reason.BAD_LIMIT)
    return replace(
        player, name=name, nicknames=nicknames, colour=colour, alcohol_free=profile.alcohol_free, limit=profile.limit
    )


def _require_between_rounds(game: Game) -> None:
    if not game.is_between_rounds:
        raise Refused(Reason.BETWEEN_ROUNDS)


def _step_out(game: Game, *players: Player) -> Events:
    for player in players:
        game.update(player)
    if sum(other.is_present for other in game.players) < MIN_SEATS:
        raise Refused(Reason.TOO_FEW_PLAYERS)
    gone = {player.id for player in players}
    if any(map(game.needs, gone)):
        yield from void(game)
    elif game.holder in gone:
        game.holder = game.seat_after(game.holder)
    elif game.is_asking(Asking.DICE) and game.question and getattr(game.question.waiting, "target", None) in gone:
        game.question = None


def join(game: Game, action: Join) -> Events:
    _require_between_rounds(game)
    yield PlayerChanged(_seat(game, action.profile).id, "joined")


def edit_player(game: Game, action: EditPlayer) -> Events:
    """Taking another player's colour is a swap."""
    old = game.seated_player(action.player)
    new = _described(game, old, action.profile)
    for other in game.seated:
        if other.colour == new.colour != old.colour:
            game.update(replace(other, colour=old.colour))
    game.update(new)
    yield PlayerChanged(action.player, "edited")


def leave(game: Game, action: Leave) -> Events:
    _require_between_rounds(game)
    yield PlayerChanged(action.player, "left")
    yield from _step_out(game, replace(game.seated_player(action.player), left=True))


def away(game: Game, action: Away) -> Events:
    yield PlayerChanged(action.player, "away")
    yield from _step_out(game, replace(game.present_player(action.player), away=True))


def back(game: Game, action: Back) -> Events:
    player = game.seated_player(action.player)
    if not player.away:
        raise Refused(Reason.NOT_AWAY)
    game.update(replace(player, away=False))
    yield PlayerChanged(player.id, "back")


def reseat(game: Game, action: Reseat) -> Events:
    _require_between_rounds(game)
    if sorted(action.order) != sorted(player.id for player in game.seated):
        raise Refused(Reason.BAD_SEATS)
    game.players = (*map(game.player, action.order), *(player for player in game.players if player.left))
    yield TableChanged("reseated")


def set_seats(game: Game, action: SetSeats) -> Events:
    """It puts the cup right rather than changing the table, so it need not wait for the round to end."""
    names = {seat.player: seat for seat in action.seats if seat.player is not None}
    newcomers = [seat.name for seat in action.seats if seat.player is None]
    if len(names) + len(newcomers) < len(action.seats):
        raise Refused(Reason.BAD_SEATS)
    kept = list(map(game.seated_player, names))
    dropped = [replace(player, left=True) for player in game.seated if player.id not in names]
    if {fold(player.name) for player in dropped} & set(map(fold, newcomers)):
        raise Refused(Reason.DUPLICATE_NAME)
    for player in (*dropped, *(replace(player, name="") for player in kept)):  # so that two names can swap
        game.update(player)
    for player in kept:
        game.update(_described(game, player, _profile(game, names[player.id], player, action)))
    order = tuple(seat.player or _seat(game, _profile(game, seat, None, action)).id for seat in action.seats)
    game.players = (*map(game.player, order), *(player for player in game.players if player.left))
    yield SeatsSet(order)
    yield from _step_out(game, *dropped)


def _profile(game: Game, seat: Seat, player: Player | None, action: SetSeats) -> Profile:
    """What this game has been told of them comes before what an earlier one knew."""
    known = seat.profile or Profile(seat.name)
    names = {fold(other.name) for other in action.seats} | _names_taken(game, player or Player(0, "", ""))
    nicknames = tuple(nickname for nickname in known.nicknames if fold(nickname) not in names)
    if player is None:
        return Profile(seat.name, None, nicknames, known.alcohol_free, known.limit)
    alcohol_free = player.alcohol_free or known.alcohol_free
    return Profile(seat.name, player.colour, player.nicknames or nicknames, alcohol_free, player.limit or known.limit)


def set_unit(game: Game, action: SetUnit) -> Events:
    game.unit = action.unit
    yield TableChanged("unit")


def end(game: Game, _: End) -> Events:
    """An unfinished round stays as it is, dice hidden, in case the game is reopened."""
    game.ended = True
    yield TableChanged("ended")


def confess(game: Game, _: Confess) -> Events:
    game.confessed = True
    yield TableChanged("confessed")


def reopen(game: Game, _: Reopen) -> Events:
    has_confessed, game.ended, game.confessed = game.confessed, False, False
    yield TableChanged("reopened")
    if has_confessed:
        yield announce(game, Known.CONFESSIONS)
