"""Why an action is not allowed now. No reason tells hidden dice apart, save that a shown throw is no special."""

from enum import StrEnum

from kinito.engine.errors import KinitoError


class Reason(StrEnum):
    """The value is a stable code; `message` is its English."""

    message: str

    def __new__(cls, code: str, message: str = "") -> "Reason":
        member = str.__new__(cls, code)
        member._value_, member.message = code, message
        return member

    THROW_FIRST = "throw_first", "the holder must throw first"
    ALREADY_THROWN = "already_thrown", "the holder has thrown, so the old dice are gone"
    NO_CLAIM = "no_claim", "there is no claim to lift"
    OWN_CLAIM = "own_claim", "nobody holds the cup against their own claim"
    ALREADY_SHOWN = "already_shown", "this kinito was shown, so there is nothing to lift"
    NOT_ON_LADDER = "not_on_ladder", "that claim is not on this table's ladder"
    TOO_LOW = "too_low", "the claim must at least equal the last one"
    MUST_BEAT = "must_beat", "the claim must beat the last one"
    CANNOT_RISE = "cannot_rise", 'that claim cannot add "y subiendo"'
    TAKES_NO_NAME = "takes_no_name", "only a kinito is sent to a player"
    NOT_TO_SELF = "not_to_self", "a kinito cannot go to its sender"
    ONLY_KINITO = "only_kinito", "in a duel the only claim is kinito"
    BACK_TO_RIVAL = "back_to_rival", "a returned kinito goes to the other duellist"
    OPEN_DUEL = "open_duel", "this duel is open: each throw is judged as it lands"
    NO_DUEL = "no_duel", "there is no duel"
    CANNOT_REDIRECT = "cannot_redirect", "only a first kinito can be redirected, before its receiver throws"
    ALREADY_THEIRS = "already_theirs", "that player already has the kinito"
    THROW_BOTH = "throw_both", "this throw must use both dice"
    NOT_THAT_DIE = "not_that_die", "no die under the cup shows that face"
    BAD_FACE = "bad_face", "a die shows from 1 to 6"
    NO_SPECIAL = "no_special", "that throw is no special"
    NO_SPECIALS_NOW = "no_specials_now", "specials do nothing in a duel, or under these rules"
    RULETA_FIRST = "ruleta_first", "the ruleta's die comes first"
    NO_RULETA = "no_ruleta", "one die is thrown alone only in a ruleta"
    NOTHING_OWED = "nothing_owed", "nothing of that kind is owed"
    THREE_DRINKS = "three_drinks", "three drinks are handed out at a time"
    NO_RULE = "no_rule", "no rule is in force"
    BAD_RULE_TEXT = "bad_rule_text", "a rule has from 1 to 200 characters"
    TOO_MANY_RULES = "too_many_rules", "at most 50 rules can be in force"
    ANSWER_FIRST = "answer_first", "the open question must be answered or cancelled first"
    NO_QUESTION = "no_question", "the cup has not asked that"
    DICE_UNKNOWN = "dice_unknown", "those dice were never read"
    NO_DICE = "no_dice", "there are no dice under the cup"
    NO_SUCH_ROUND = "no_such_round", "no such round has been finished"
    NO_DRINKER = "no_drinker", "that round gave no single player a drink"
    NO_SHOWER = "no_shower", "no special was shown in that round"
    NO_SUCH_DRINK = "no_such_drink", "there is no such fine, breach or handed-out drink"
    BAD_SHIFT = "bad_shift", "rounds can be moved by at most 11 seats"
    ALREADY_SO = "already_so", "that is how it already stands"
    TABLE_SAID = "table_said", "the table has just said who has the cup"
    NOTHING_TO_REACH = "nothing_to_reach", "owning up takes a throw against a claim, outside a duel"
    NOTHING_TO_UNDO = "nothing_to_undo", "there is nothing to undo"
    NOTHING_TO_CORRECT = "nothing_to_correct", "there is no verdict on dice to correct"
    PLAY_WENT_ON = "play_went_on", "play has gone on since: undo back to that verdict first"
    UNKNOWN_PLAYER = "unknown_player", "that player is not at the table"
    PLAYER_AWAY = "player_away", "that player is away"
    NOT_AWAY = "not_away", "that player is not away"
    BETWEEN_ROUNDS = "between_rounds", "that can be done only between rounds"
    TOO_FEW_PLAYERS = "too_few_players", "at least 2 players must stay in the game"
    TOO_MANY_PLAYERS = "too_many_players", "at most 12 players can sit at the table, and 60 pass through a game"
    EMPTY_NAME = "empty_name", "a name cannot be empty"
    LONG_NAME = "long_name", "a name has at most 24 characters"
    DUPLICATE_NAME = "duplicate_name", "two players cannot share a name or a nickname"
    TOO_MANY_NICKNAMES = "too_many_nicknames", "a player has at most 4 nicknames"
    BAD_COLOUR = "bad_colour", "a colour is written #rrggbb"
    BAD_LIMIT = "bad_limit", "a limit is from 1 to 999"
    BAD_SEATS = "bad_seats", "the new order must name each seated player once"
    GAME_OVER = "game_over", "the game has ended"
    GAME_NOT_OVER = "game_not_over", "the game has not ended"


class Refused(KinitoError):
    """The action changed nothing. `reason` is a stable code, such as "too_low"."""

    def __init__(self, reason: str, message: str = "") -> None:
        super().__init__(message or Reason(reason).message)
        self.reason = str(reason)
