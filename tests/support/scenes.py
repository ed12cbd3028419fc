"""A walk through every screen of the scoreboard, for the checks on layout and for looking at."""

from playwright.sync_api import expect

from kinito.engine.actions import DoubtTurn, Throw
from kinito.engine.claims import Claim
from kinito.engine.phrases import Intent, Phrase
from kinito.firmware.health import Part, Status
from kinito.vision.tracking.events import Found
from support.heard import mumbled, said
from support.pages import catch_up, from_menu, press, put_to_the_referee

PAIR = ("Ana", "José Luis")
CROWD = (
    "María de los Ángeles Gil", "W" * 24, "Iñaki", "José Luis", "🍺🎲💃", "<b>", "=1+1", "Maximiliano Buenaventura",
    "Inmaculada Concepción", "Jo", "Francisco Javier", "Bartolomé de las Casas",
)  # fmt: skip
LONG_RULE = ("Quien diga un nombre propio bebe con la izquierda y de pie, " * 4)[:200]


def scenes(cup, page, names):
    """Yields each screen's name while it is showing."""
    for walk in (_setting_up, _a_round, _questions, _specials, _sheets, _decenas, _the_end):
        for scene, selector in walk(cup, page, names):
            catch_up(cup, page)
            expect(page.locator(selector).first).to_be_visible()
            yield scene
            if selector.startswith(".sheet"):
                page.keyboard.press("Escape")
                expect(page.locator(".sheet")).to_be_hidden()


def _setting_up(cup, page, names):
    yield "setup-empty", ".setup"
    for name in names:
        page.get_by_role("textbox").fill(name)
        page.keyboard.press("Enter")
    yield "setup", ".setup .cards li"
    press(page, f"Editar a {names[1]}")
    yield "profile", ".sheet .swatches"
    press(page, "Reglas de la casa")
    press(page, "Más: especiales, escala, tiradas…")
    yield "house-rules", ".sheet .special"
    press(page, "Carrera")
    press(page, "¡A jugar!")
    yield "race", ".race"
    cup.act("give_turn", player=1)


def _a_round(cup, page, names):
    yield "opening", ".prompt"
    cup.act("edit_player", player=2, profile={"name": names[1], "limit": 1})
    cup.land(3, 4)
    yield "claiming", ".ladder"
    cup.act("claim", claim="cuatros y subiendo")
    yield "standing", ".rising"
    cup.act("lift")
    yield "verdict", ".moment.lie"
    press(page, "Otros dados")
    yield "correction", ".sheet .faces"
    cup.act("correct_dice", dice=[5, 5])
    yield "corrected", ".moment.truth"
    cup.land(6, 5)
    press(page, "kinito")
    if len(names) > 2:
        yield "kinito-for", ".sheet .players"
        cup.act("claim", claim="kinito", target=1)
    yield "duel", ".stage.duel"
    for dice in ((3, 4), (2, 4), (1, 5)):
        cup.land(*dice)
    yield "duel-last-throw", ".throws .spent"
    cup.act("claim", claim="kinito")
    cup.act("give_up")
    yield "gave-up", ".moment"


def _questions(cup, page, names):
    cup.land(doubt="cocked")
    yield "throw-again", ".asking"
    cup.land(3, 5)
    cup.sense(mumbled(tuple(Phrase(Intent.CLAIM, Claim(rung, True)) for rung in ("siete", "diez", "seises"))))
    yield "unsure", ".asking .primary"
    cup.sense(said(Phrase(Intent.CLAIM, Claim("kinito"), "nadie")))
    yield "unknown-name", ".asking .primary"
    put_to_the_referee(cup, Throw((2, 6)))
    yield "second-throw", ".asking .ladder"
    cup.act("dismiss")
    cup.act("lift")
    yield "what-was-claimed", ".asking .ladder"
    cup.act("dismiss")
    cup.sense(Found((1, 1)))
    yield "dice-changed", ".asking .primary"
    cup.act("void")
    cup.inbox.report(Part.CAMERA, Status.DOWN, "camera_stalled")
    cup.inbox.report(Part.MICROPHONE, Status.DOWN, "no_model")
    yield "parts-down", ".banner.down + .banner.down"
    cup.inbox.report(Part.MICROPHONE, Status.OFF)
    cup.act("throw")
    cup.act("claim", claim="diez")
    cup.act("lift")
    yield "which-dice", ".asking .faces"
    cup.act("enter_dice", dice=[4, 6])
    cup.act("undo")
    yield "peeked", ".banner.warning"
    put_to_the_referee(cup, DoubtTurn())
    cup.act("lift")
    cup.act("enter_dice", dice=[4, 6])
    yield "open-verdict", ".moment .primary"
    press(page, "¿Quién bebe?")
    yield "who-drank", ".sheet .players"
    cup.act("name_drinker", player=1)
    from_menu(page, "Rondas")
    yield "rounds", ".rounds li"
    page.locator(".rounds button:enabled").last.click()
    yield "round", ".sheet .players"
    press(page, "Volver", ".bar")


def _specials(cup, page, names):
    cup.land(1, 3)
    cup.act("show")
    yield "manda", ".moment"
    press(page, "Repartir")
    press(page, names[1], ".sheet .players")
    yield "hand-out", ".sheet button.slot"
    cup.land(1, 4)
    cup.act("show")
    press(page, "Escribirla")
    yield "set-rule", ".sheet input"
    yield "owed", ".debt"
    cup.act("hand_out", to=[1, 2, len(names)])
    yield "handed-out", ".drinkers.few"
    cup.act("set_rule", text=LONG_RULE)
    yield "new-rule", ".quote"
    cup.land(2, 3)
    cup.act("show")
    yield "ruleta", ".stage .wheel"
    cup.land(5)
    yield "ruleta-spun", ".moment .wheel"
    press(page, "Seguir")
    if len(names) > 2:
        cup.act("away", player=4)
    yield "rules-in-force", ".tally .cards"


def _sheets(cup, page, names):
    press(page, "Falta")
    yield "breach", ".sheet .players"
    page.locator(".seat").nth(1).click()
    yield "player", ".sheet .danger"
    page.locator(".ticker").click()
    yield "log", ".sheet .log"
    press(page, "Menú")
    yield "menu", ".sheet .tiles"
    from_menu(page, "Corregir")
    yield "corrections", ".sheet-body button"
    from_menu(page, "Jugadores")
    yield "seating", ".sheet .cards"
    from_menu(page, "Pausa")
    yield "paused", ".paused"
    press(page, "Seguir jugando")
    press(page, "Cómo se juega")
    yield "help", ".help"
    page.evaluate("location.hash = 'calibration'")
    yield "calibration", ".calibration"
    press(page, "Volver", ".bar")


def _decenas(cup, page, names):
    cup.new_game(names, rules={"based_on": "decenas", "specials": {"1-3": "todos"}})
    cup.land(1, 3)
    cup.act("show")
    yield "everyone", ".drinkers li + li"
    cup.land(4, 2)
    cup.act("claim", claim="43")
    yield "decenas-standing", ".claim"
    cup.land(2, 1)
    yield "decenas-claiming", ".rung.number"
    cup.act("claim", claim="kinito")
    cup.land(4, 1)
    yield "open-duel", ".duel-facts .dice"
    press(page, "Cómo se juega")
    yield "decenas-help", ".help"
    press(page, "Volver")


def _the_end(cup, page, names):
    cup.act("open_game", game=cup.desk.games()[-1]["id"])
    for claim in ("diez", "seises"):
        cup.land(2, 4)
        cup.act("claim", claim=claim)
    cup.act("lift")
    cup.act("end")
    yield "summary", ".ranking"
    press(page, "Que confiese")
    page.locator(".confessions").scroll_into_view_if_needed()
    yield "confessions", ".confessions li"
    press(page, "Borrar la partida")
    yield "delete", ".sheet .danger"
    from_menu(page, "Partidas")
    yield "games", ".games li"
