"""Every number that the follower weighs with. Odds are against the plain way of playing a turn, which has odds of 1."""

from dataclasses import dataclass


class Habit:
    """What tables do."""

    # Odds, at each turn.
    SECOND_THROW, LATE_SECOND_THROW = 0.03, 0.005  # at once; or after time enough for a claim
    THROW_AGAIN_UNREAD = 0.15  # after dice that the camera could not read, though the table may have
    CLAIM_COCKED = BLIND_CLAIM = 0.15
    SPARE_DUEL_THROW = 0.3
    BARE_PASS = 0.07  # a higher claim, with no throw and no "paso"
    TOO_LOW = 0.003  # a claim that the rules refuse is let through, or the one before was misheard
    SAME_AGAIN = 0.015  # such a claim is the standing one, and no echo
    HURRY = 0.03  # the next player moves before the cup could have reached them
    IDLE_LOOK = 0.1  # a first look, when no claim is due
    SLIP = 0.01  # a claim that will be taken back
    CORRECTED = 150.0  # and then is: with SLIP, a little likelier than the recogniser believes
    EACH_RUNG_SKIPPED, WILDEST_LEAP, KINITO = 0.85, 0.4, 0.6
    GIVE_UP_THROWN, GIVE_UP_UNTHROWN, OWN_UP = 2.0, 0.5, 0.6
    NEW_ROUND = 0.5
    ANSWER = 0.4  # to "what was claimed?"
    LEAN = 0.3  # on the button, at a lift
    # Odds that the table has settled the round by itself, at a throw, by what became of the cup before it.
    SETTLED_COVERED, SETTLED_FETCHED, SETTLED_BARED, SETTLED_STUDIED, SETTLED_DUEL = 0.002, 0.02, 0.5, 60.0, 0.04
    # Odds of dice in the open, against their lying there for nothing.
    CRIED_BARED, CRIED_STUDIED, UNCOVERED = 14.0, 70.0, 100.0  # a lift: the first two times the cry's chance
    NAMED_SPECIAL, SILENT_SPECIAL, OWN_DICE_BARED = 14.0, 6.0, 0.06
    # Odds that a phrase was said, and was no move.
    HECKLE, ECHO, LAMENT = 0.03, 0.15, 0.06  # a lament is a duellist's, over dice that are no kinito
    INTERRUPTION = 0.3  # times as likely, while the table waits for a claim; and again, for a kinito to be shown

    # Chances, wherever a voice could show them.
    WRONG_OPENER, WRONG_FIRST_OPENER = 0.05, 0.015
    WRONG_GUESS = 0.2  # after an undo, the cup is not where the game has it
    SKIP, STILL_ABSENT = 0.015, 0.55  # a seat is passed over; and again, the next time round
    STRAY = 0.003  # the cup goes anywhere at all
    HOLDER_CRIES = 0.7  # "mentira", or the name of a special, is the holder's
    NAME_UNHEARD = 0.08  # after a kinito
    HOLDER_LOSES = 0.45  # a round that nobody saw end
    # A person names the holder, the other party to a verdict, or just anybody, though the seats were counted rightly.
    TURN_MISTAKEN, VERDICT_MISTAKEN, DRINKER_MISTAKEN = 0.02, 0.03, 0.001
    SEATS = (0, 0, 0.04, 0.1, 0.3, 0.25, 0.2, 0.05, 0.03, 0.01, 0.01, 0.005, 0.005)  # at a table that nobody counted

    # Seconds.
    SPURT, DUEL_SPURT = 2.5, 1.5  # the longest pause within one throw
    # Nobody is quicker than the first of each pair, and anybody may be ready by the second.
    TIME_TO_LOOK, TIME_TO_CLAIM = (0.4, 1.0), (2.0, 3.8)  # from the start of a look: to speak; to have claimed
    HAND_OVER, TIME_TO_PASS = (0.1, 0.9), (0.7, 1.5)  # from the end of a claim: to throw; to claim with no throw
    ONE_SLIDE = 1.2  # skids this close are one hand-over
    TAP_ECHO = 1.7  # more, after a tapped claim: its player may yet say it
    LOOK_TO_CLAIM, CORRECTION = 6.0, 5.5
    SECOND_THOUGHTS = 4.5  # whoever throws again mostly does so within this
    A_THROW = 4.5  # the longest, from taking the shaker to putting it back
    CRY_LASTS = 4.0  # before the cup comes off
    CRIES_DIE_DOWN = 1.5  # at a lift, people shout what they see before anyone answers the cup
    STILL_LIFTING = 4.0  # a press, or dice that move, this soon after a lift or a show are part of it
    DOCKING = 1.5  # a claim may be said as the shaker is put back
    BARED, STUDIED = 1.6, 2.5  # fetching the dice for a throw is quicker than either


class Hearing:
    """What the microphone makes of it."""

    SILENT, SILENT_IN_A_DIN = 0.01, 0.03  # odds that a claim left no sound
    DIN = 15.0  # dB: claims stand out less than this from the room
    GARBLED = 0.04  # that a stretch of talk was the claim
    DOUBT_POWER = 3  # talk seldom sounds even half like a move, so the recogniser's doubt is raised to this power
    SOFTLY, FADES, FAINTEST = 3.0, 2.5, 0.02  # a move is less likely from 3 dB below the players, by e for each 2.5 dB
    SURE_CRY = 0.85
    RATTLE = 0.8  # the chance that the next throw's rattle can reach, as a claim
    # Chances that a voice sounds like that of another at the table, or of nobody; and that talk is a stranger's.
    LIKE_ANOTHER, LIKE_NOBODY, STRANGER = 0.04, 0.02, 0.3
    TWIN = 0.1  # that a player who has not been heard yet sounds just like another
    SHOUT_LIKE_NOBODY, SHOUT_BEGINS = 0.2, 0.5  # as the first sample of a voice, a shout counts for half
    SAMPLES_UNLIKE = 0.04  # that a seat's first sample is not like its player
    # A sample of the same word counts for this many more: in its speaker's voice, and in the table's mean voice.
    OWN_WORD, WORD_AT_THE_TABLE = 1.8, 1.5
    WORD_MADE_OUT = 0.1  # the chance that is enough for that
    # A voice is as often like one of its samples as like their mean: some may be shouts, or somebody else's.
    LIKE_ONE_SAMPLE, ONE_SAMPLE_COUNTS = 0.4, 4.0
    VOICE_TRUST, SAMPLE_TRUST = 0.8, 0.6  # powers on the odds, since one bad sample misleads about every later word
    # Odds, for a whole evening, that one person calls every claim, or anybody calls any. They are set high, so that
    # voices overrule the order of play only once they have proved themselves, which takes a round or two.
    VOICES_TELL_NOTHING = 2.5
    UNCOUNTED, EACH_INTRODUCTION = 0.08, 0.4  # times those odds: if only voices can count the seats; in a roll call


@dataclass(frozen=True)
class Sensing:
    """What the camera makes of it. Odds, and seconds."""

    look_missed: float  # until the table has shown its habit
    throw_missed: float  # where nothing at all was seen
    throw_like_a_look: float = 0.0
    throw_like_a_fetch: float = 0.0  # the dice left, and came back as they were
    look_like_a_throw: float = 0.0
    pass_like_a_throw: float = 0.0
    knock: float = 0.04  # a skid, with no hand-over
    settles: float = 2.5  # after a rest, with time for a peek to be told
    settles_covered: float = 6.0  # longer than a spurt of shaking, which is only told when it ends


BELOW = Sensing(look_missed=0.25, throw_missed=0.0, throw_like_a_look=0.1, throw_like_a_fetch=0.6)
ABOVE_A_TRAY = Sensing(look_missed=1.0, throw_missed=0.0, settles=1.6, settles_covered=1.6)
ABOVE_A_CUP = Sensing(look_missed=1.0, throw_missed=0.06, look_like_a_throw=0.002, pass_like_a_throw=0.015)
ABOVE_UNSEEN_SHAKES = Sensing(look_missed=1.0, throw_missed=1.0)
LEAST_LOOK_MISSED = 0.03


class Enough:
    """The share of belief that a step needs. The more it would cost to be wrong, the higher."""

    TO_OFFER = 0.35  # a claim, on the phones
    TO_KEEP = 0.6  # a name that has been given
    TO_ACKNOWLEDGE = 0.7  # a claim, which can still be revised
    TO_END_A_ROUND = 0.8
    TO_NAME = 0.8
    TO_RENAME = 0.9  # a round that has ended. Whole runs of rounds stand or fall together, and nobody is watching
    TO_JUDGE = 0.8
    TO_UNSEAT = 0.99  # a numbered seat that seems to be empty
