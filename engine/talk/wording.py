"""Tells a move from talk by the words around it: "he sacado un siete" from "tienes que sacar un siete".

A claim can be led into in any number of ways, so those are not listed. What is listed is the little of Spanish grammar
that makes a number count something else, or puts a saying in another's mouth, another time or a wish. Everyday words
such as "igual" are the other way about: they are a move only among words that say nothing. All words here are as
`as_judged` gives them.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import takewhile

from kinito.engine.talk.spelling import sound_of
from kinito.engine.talk.transcript import COMMA, FULL_STOP, MARKS
from kinito.engine.text import fold

# These stand in place of words: a player's name, and the same move said once more.
A_NAME, AGAIN = "NAME", "AGAIN"


class SayingKind(StrEnum):
    NUMBER = "number"  # "ocho", "cinco y cuatro": a claim unless it counts something else
    PAIR = "pair"  # "cuatros": the same, and one weak sound away from everyday words
    JARGON = "jargon"  # "pareja de treses", "kinito": said of nothing but the game
    CRY = "cry"  # "mentira", "me rindo": other words may lead into it
    ORDER = "order"  # "bebe Ana": other words before it make it doubtful, and after it make it talk
    ALONE = "alone"  # "lo mismo", "no llego": a move only with nothing else in the same breath
    BARE = "bare"  # "igual", "a ver", "Ana": only with nothing else in the speaker's whole turn

    @property
    def is_everyday(self) -> bool:
        return self in (SayingKind.ORDER, SayingKind.ALONE, SayingKind.BARE)


def _any_of(choices: str) -> str:
    return "(?:" + "|".join(choices.split()).replace("_", " ") + ")"


def _ending(choices: str) -> re.Pattern[str]:
    return re.compile(rf"\b{_any_of(choices)}$")


def _opening(choices: str) -> re.Pattern[str]:
    return re.compile(rf"{_any_of(choices)}\b")


def anywhere(choices: str) -> re.Pattern[str]:
    return re.compile(rf"\b{_any_of(choices)}\b")


_NUMBERS = r"""cero uno dos tres cuatro cinco seis siete ocho nueve diez once doce trece catorce quince dieci\w*
    veint\w+ \w+[ei]nta cien \w*cient[oa]s? quinientos mil"""
_TALK, _UNLIKELY, _DOUBTFUL, _UNKNOWN = 0.01, 0.15, 0.5, 0.85

# Words that change nothing, the longest first.
_ASIDES = anywhere(rf"""
    y_ya_esta y_punto y_listo sin_mas ni_loc[oa] ni_de_broma lo_reconozco te_equivocas de_momento por_ahora
    por_desgracia me_temo_que va_a_ser_que la_verdad de_una_vez como_siempre a_mi exactamente justo siquiera
    simplemente error ey buenas atencion atent[oa]s? cuidado escucha oid mirad quiet[oa]s? porfa porfi vaya
    okey total cari(?:no)? bonit[oa] compa(?:ner[oa])? prim[oa] herman[oa] nen[ea] figura fiera artista rey reina
    pringa(?:o|d[oa]) mamona? gilipollas me_cago_en_(?:la_|todo|dios)?\w* me_(?:parece|da)_que creo_que
    me_he_equivocado te_has_(?:equivocado|colado|liado) lo_siento haber a_ver(?:_que_haces)? que_va o_sea otra_vez
    de_nuevo de_verdad en_serio por_fin por_favor madre_mia que_(?:mala_)?suerte para_ti por_supuesto esta_vez
    del_todo un_momento te_lo_juro por_cierto ni_de_cona que_conste en_realidad a[hy]? [eou]h+ e+m* m+ uy uf+
    bu[af]h? bah h?ala ea ojo oye oiga eh mira anda venga va vamos vale bueno pues nada dale toma hale claro si no
    ya y e pero que entonces ahora tambien solo asi aqui ahi yo tu eso esto es digo seguro perdon perdona espera
    gracias hola jo joder jolin jope cono hostias? ostras mierda leches? cojones carajo dios ti[oa]s? hombre mujer
    macho chaval(?:es|a)? chic[oa]s? chavaluc[oa] colegas? maj[oa] majete guap[oa] amig[oa]s? hij[oa] tronc[oa]
    list[oa] cabron(?:a|es|azo)? capull[oa] campeona? crack gente senor(?:es|as?)? arbitro maquina cubilete
    {AGAIN}""")
_VOCATIVES = anywhere(A_NAME)
_OPENERS = "joder oye venga bueno pues hostia mierda vale mira nada perdona hombre vaya entonces"

# Whatever follows these in the same breath is advice, a report, a wish or a question.
_NOT_NOW = r"""
    antes ayer anoche manana luego siempre nunca jamas otro_dia la_otra_vez la_ultima_vez (?:ronda|semana)_pasada
    ojala cuando aunque si_(?!un|que|yo_tengo|tengo)\w+
    como_(?:\w+_)?(?:sa[clq]|se(?=a)|di[gc]|ten|cant|vuelv|pas|mand)\w+ (?:fijo|seguro)_que que_tu casi por_poco
    ganas_de para_ganar (?:en_)?la_anterior pensaba resulta cuanto cuantos quien por_que"""
# The verb that a claim would hang on is not the speaker's own, here and now.
_ANOTHERS_VERB = rf"""
    iba viene quieres? mandes (?<!estoy_)\w+[ae]ndo(?<!mando)(?<!subiendo) (?:te|le)_(?:vale|basta|sirve|toca_\w+)
    {A_NAME}_va kinito_es tiene[ns]? (?<!lo_)llevas? sacas? cantas? dices? necesit\w+ hace_falta faltan? di dile
    dilo di(?:ga|je|jo|jiste|ria)s? saques? salga sale_el tengas? cantes? pon prueba intenta busca pide
    (?:ha|has|han|habias?|habian|hubieras?|habras?)_\w+[adh]o (?:ha|has|han|habias?)_\w+ido
    (?:te|le)_(?:sale|salió) \w+ó(?<!salió)(?<!cayó) (?:el|ella)_(?:saco|canto) me_debes a_que_\w+ va_a_salir
    (?<!he_)(?<!mejor_)dicho sacaste cantaste pasaste salieron \w{{3,}}ab(?:a|as|an|amos) teni(?:a|as|an) habia
    decias? eran? fue \w+[aei]rias? sera tendra
    (?:sacar|decir|cantar|superar|tener|ganar|igualar|tirar|llegar|subir|jugar|hacer|ser)(?:le|me|te|lo)?
    significa vale_mas cuanto_vale se_llama juego no_(?:tengo|es|hay|llevo|me_sale|he_sacado) ni como_que
    (?!andale|orale)\w{{2,}}[ae]le (?:pon|haz)le (?:pon|da)(?:me|nos) \w+[aeil]sel[oa]
    (?:invent|marc|tir|sac|pid|jueg)[ae]te marca sube(?=_a) quiero espero (?<!o_)seas? (?:que|puede|debe)_salir
    (?:te|le)_llega jugamos echamos echar hoy_toca
    (?:es|son|vale|valen)_(?:mas|menos|mejor|peor) (?:uno|cinco|tambien|ti[oa]|chic[oa])_es"""
_OWN_VERB = r"""
    (?:voy_a|vamos_a|acabo_de|vuelvo_a|vuelto_a|quiero|queria|quise|tengo_que|(?<!te_)(?<!le_)toca)_(?:sacar|decir|cantar|subir|tirar)\w*
    va_a_ser (?<=NAME_)te_ha_tocado (?:ahi|aqui|ya|NAME)_(?:lo_)?tienes (?<!te_)(?<!le_)han?_(?:salido|tocado|caido)
    diria_que perdona?_(?:que_)?era"""
_BETWEEN = r"(?: (?:una?|el|al?|otro|que|de|con|mas|menos|por|lo|como|minimo|solo|tu|ya|buen|dos|tres|NAME))*$"
_ANOTHER_TIME = anywhere(r"ayer anoche manana luego siempre nunca ojala cuando y_(?:me_voy|nos_vamos) si(?=_\w)")
_IS_NOT_NOW = anywhere(_NOT_NOW)
_IS_ANOTHERS = re.compile(rf"\b{_any_of(_ANOTHERS_VERB)}{_BETWEEN}")
_IS_OWN = re.compile(rf"\b{_any_of(_OWN_VERB)}{_BETWEEN}")
_IS_SPOKEN_OF = _opening(r"""
    ni_de antes ayer anoche [ou]_\w+ dices? dijo (?:ha|has|habia)_(?:dicho|cantado) tenias? era \w+[aei]ria significa
    necesitas quiero tienes_que (?:no_)?(?:te_|le_)?(?:valen|gana|ganan|basta|llega|sirve) (?:te|le|no)_vale
    vale_(?:mas|menos) (?:tambien_|no_)?(?:es|son)_(?!lo_que|tuyo|para|siete|ocho|nueve|diez)\w+ si_fuera""")
_FOR_THE_WAITER = anywhere(r"""
    camarer[oa] jef[ea] ponnos ponme pon(?:es|nos)_un[ao]s? trae\w* cobra\w* canas? cervezas? birras? cubatas?
    cuando_puedas""")
_LEFT_HANGING = _ending(r"un necesitas (?:como|si|cuando)_(?:[mtl]e_)?(?:sa[cq]|salga|dig|mand|cant)\w*")
_UNFINISHED = _ending("^nada ^no que y pero a es")
# What may follow a move in the same breath: why, or how.
_A_REASON = _opening(r"""
    porque con_intereses se_(?:le|ha) que_(?:ha|has|se|no|l[oae]|me|te|es|esta|ya|para)
    por_(?:\w+[aei]r|no|mentiros[oa]|list[oa]) como_una?""")
_A_CLAUSE = _opening("que mas capaz pronto temprano tarde a de por")
_DENIED = _ending("(?<!no_)no no_es no_era ni tampoco")
_A_NOUN = _ending("me se parece parecia de la las el una? menuda")
_THE_GAME = _ending("el al del de con sin ese tu que_es que_es_un que_son")
_SENDING = anywhere("mando paso devuelvo toma va tienes tengo doy comete tuyo se_lo_(?:lleva|come)")

_GOES_BY_A_NUMBER = _ending("""
    numero mesa dia ano siglo pagina capitulo linea piso planta portal calle puerta sala habitacion canal autobus bus
    talla nivel grupo carpeta tema kilometro minuto jugador lunes martes miercoles jueves viernes sabado domingo las""")
_NO_GAP = 0.2  # seconds

# The first pattern that fits gives the chance that a number is a claim.
_BEFORE_A_NUMBER = [
    (_ending(r"un una otro (?:sub|voy|vamos)\w*_al? (?:dejo|quedo|planto)_en"), 1.0),
    (_ending(rf"{_NUMBERS} {_any_of(_NUMBERS)}_[yo]"), _TALK),
    # Articles and prepositions.
    (
        _ending(
            "ese tu su la las los unos unas estos estas esos esas mis tus sus otros otras primeros ultimos cada felices"
        ),
        _TALK,
    ),
    (_ending("a al de del en por hasta desde entre sobre tras durante hacia casi apenas menos"), _TALK),
    # Things that go by a number, and verbs that count.
    (_GOES_BY_A_NUMBER, _TALK),
    (
        _ending(r"""somos sois eramos erais seremos seran fuimos fueron estamos hace hacia cuestan? costó valen
            quedan? sobran? cumpl\w+ mide pesa dura tard\w+ pag\w+ deb\w+ cobr\w+ pid\w+ dame ponme ponnos trae\w*
            compr\w+ vienen vinieron marcó ganamos perdimos quedamos ganaron perdieron quedaron"""),
        _TALK,
    ),
    (_ending("el son o u racing madrid barca"), _UNLIKELY),
]
_AFTER_A_NUMBER = [
    (
        _opening(
            r"""a_ver de_(?:verdad|nuevo|salida|mano|libro|nada|los|toda_la_vida|entrada|momento|regalo) en_serio
            por_lo_menos por_fin y_(?:te|tu|paso|ya) nada_mas para_(?:empezar|abrir)"""
        ),
        1.0,
    ),
    (_opening("puntos en_toda_regla por_los_pelos con_dos_cojones"), 1.0),
    (
        _opening(r"(?:just|rasp|pel|clav|redond|sobr|limpi|exact|sec|mism)\w* en_total a_secas como tambien otra_vez"),
        1.0,
    ),
    (
        _opening(rf"{_NUMBERS} millones y_(?:medi[ao]|cuarto|pico|{_any_of(_NUMBERS)}) menos en_punto por_ciento coma"),
        _TALK,
    ),
    (_opening("pues vamos chavales chicos chicas senores senoras tios ves crees sabes tienes quieres es"), _UNKNOWN),
    (_opening(r"\w+[aeo]s"), _TALK),  # a plural: what is being counted
    (_opening("de del a al en o por con"), _UNLIKELY),
    (_opening(r"para_(?:cenar|comer|las?|el|los)"), _UNLIKELY),
    (_opening(f"para pa te tio tia toma venga vale eh y {A_NAME}"), 1.0),
]
# "Un ocho" counts nothing, so anything may describe it. It may still be a mark, a date or part of a longer number.
_ONE_OF_THEM = _ending(r"un otro un_\w+")
_NOT_OF_DICE = _opening(
    rf"""{_NUMBERS} y_{_any_of(_NUMBERS)} en a al del coma por_ciento
    de_(?:nota|media|enero|febrero|marzo|abril|mayo|junio|julio|agosto|\w+bre|copas|oros|bastos|espadas)"""
)
_OF_A_PAIR = _ending("unos los dos par_de parejas?_de")
_PASSING = anywhere("paso(?!_(?:el|un)_[kq]|_el$) sin_(?:tirar|mirar|tocar|ver)(?:l[oa]s?)? tal_cual a_ciegas")
_TAKING_BACK = _any_of("""no perdon perdona mejor mal error mejor_dicho te_equivocas (?<!te_)miento corrijo rectifico
    que_va he_(?:dicho|cantado) (?:quiero|queria|quise)_decir de_eso_nada en_realidad (?:no_es|como_que)_NAME
    digo_, ^que_es""")
_ON_THE_WAY = _any_of(", que pero es era son digo tengo un una arbitro hombre tio tia joder")
_CORRECTING = re.compile(rf"\b{_TAKING_BACK}(?: {_ON_THE_WAY})*$|\b(?:equivocado|colado|liado)\b")
_REACH = 6  # words before a saying that can bear on it


def _up_to(words: Sequence[str], *marks: str) -> list[str]:
    return list(takewhile(lambda word: word not in marks, words))


def says_something(words: str) -> bool:
    return bool(_ASIDES.sub("", _VOCATIVES.sub("", words)).strip(f" {COMMA}"))


def opener_like(word: str) -> str | None:
    """The filler from which this differs by one sound at most."""

    def blurred(text: str) -> set[str]:
        sounds = sound_of(text)
        return {f"{sounds[:at]}?{sounds[at + lost :]}" for at in range(len(sounds) + 1) for lost in (0, 1)}

    return next((opener for opener in _OPENERS.split() if blurred(word) & blurred(opener)), None)


def is_left_hanging(words: str, gap: float) -> bool:
    """Then a mark after them is only a hesitation, or the model's mistake: it hears two people in "mesa ocho"."""
    return bool(_LEFT_HANGING.search(words) or (gap < _NO_GAP and _GOES_BY_A_NUMBER.search(words)))


def is_here_and_now(words: str) -> bool:
    return not _ANOTHER_TIME.search(words)


def as_judged(word: str) -> str:
    """A last "ó" is kept, since it tells "le pasó un ocho" from "le paso un ocho"."""
    return word if word in MARKS else fold(word[:-1]) + "ó" if word.endswith("ó") else fold(word)


@dataclass(frozen=True)
class Setting:
    """The words and marks on each side of a saying."""

    before: Sequence[str]
    after: Sequence[str]
    pause: float  # the chance that a mark follows, whatever `after` says

    def _back_to(self, *marks: str) -> str:
        return " ".join(_up_to(self.before[::-1], *marks)[:_REACH][::-1])

    @property
    def is_passing(self) -> bool:
        return bool(_PASSING.search(self._back_to(FULL_STOP)) or list(self.before[-2:]) == ["paso", FULL_STOP])

    @property
    def is_correcting(self) -> bool:
        return bool(_CORRECTING.search(self._back_to(FULL_STOP)))

    @property
    def is_denied(self) -> bool:
        return bool(_DENIED.search(self._back_to(*MARKS)))

    @property
    def has_another_name(self) -> bool:
        """Then it is hard to say which of the two the saying is about."""
        return A_NAME in (*_up_to(self.before[::-1], *MARKS)[:1], *_up_to(self.after, *MARKS)[:1])

    def chance_of_a_move(self, kind: SayingKind) -> float:
        before = self._back_to(*MARKS)
        after = " ".join(_up_to(self.after[1:] if self.after and self.after[0] == COMMA else self.after, *MARKS))
        if kind in (SayingKind.NUMBER, SayingKind.PAIR, SayingKind.JARGON):
            return self._of_a_claim(kind, before, after)
        turn = self._back_to(FULL_STOP), " ".join(_up_to(self.after, FULL_STOP))
        if _IS_NOT_NOW.search(before) or _FOR_THE_WAITER.search(" ".join([*self.before[-_REACH:], turn[1]])):
            return _TALK
        if kind is SayingKind.CRY:
            left = _TALK if _A_NOUN.search(before) or _IS_ANOTHERS.search(before) else 1
            return left * self._unless_it_goes_on(after, _UNLIKELY if _A_CLAUSE.match(after) else _DOUBTFUL)
        if kind is SayingKind.BARE:
            left = _TALK if says_something(before) else _DOUBTFUL if says_something(turn[0]) else 1
            return left * (_TALK if says_something(turn[1]) else self._unless_it_goes_on(after, _TALK))
        led = _DOUBTFUL if kind is SayingKind.ORDER and not _IS_ANOTHERS.search(before) else _TALK
        return (led if says_something(before) else 1) * self._unless_it_goes_on(after, _TALK)

    def _unless_it_goes_on(self, after: str, otherwise: float) -> float:
        if _A_REASON.match(after):
            otherwise = _UNKNOWN
        goes_on = otherwise if says_something(after) or _UNFINISHED.search(after) else 1 if after else _DOUBTFUL
        return self.pause + (1 - self.pause) * goes_on

    def _of_a_claim(self, kind: SayingKind, before: str, after: str) -> float:
        # A bare number after a stray word more often belongs to another speaker than to that sentence.
        is_in_a_sentence = kind is not SayingKind.NUMBER or before.endswith(
            (" un", " dicho", " saco", " sale", " tengo", " salió")
        )
        if is_in_a_sentence and _IS_NOT_NOW.search(before):
            return _TALK
        if _IS_ANOTHERS.search(before) and not _IS_OWN.search(before):
            return _TALK
        if _IS_SPOKEN_OF.match(after):
            return _TALK + self.pause * _UNLIKELY
        if before in ("con un", "con una") and after:  # "con un ocho ganas"
            return _UNLIKELY + (1 - _UNLIKELY) * self.pause
        if kind is SayingKind.JARGON:
            return _UNLIKELY if _THE_GAME.search(before) and not _SENDING.search(f"{before} {after}") else 1
        if kind is SayingKind.PAIR and _OF_A_PAIR.search(before):
            before = ""
        left = next((chance for words, chance in _BEFORE_A_NUMBER if words.search(before)), 1)
        right = next(
            (chance for words, chance in _AFTER_A_NUMBER if words.match(after)), _DOUBTFUL if after else _UNKNOWN
        )
        if not says_something(after) or (_ONE_OF_THEM.search(before) and not _NOT_OF_DICE.match(after)):
            right = max(right, _UNKNOWN) if after.split()[-1:] not in (["y"], ["a"]) else right
        return left * (self.pause + (1 - self.pause) * right)
