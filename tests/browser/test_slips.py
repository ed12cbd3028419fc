"""The slips of tipsy friends, on two phones. Each test is one sitting, since a browser is slow to start."""

import threading

import pytest
from playwright.sync_api import expect

from kinito.engine import actions
from kinito.firmware.table import race
from support.pages import PORTRAIT, catch_up, check_in_sight, from_menu, open_seat, press, put_to_the_referee
from support.two_phones import TwoPhones, jpeg


@pytest.fixture
def table(cup, phone):
    return TwoPhones(cup, phone, PORTRAIT, expected=("409", "404"))


def tap_twice(page, name):
    page.wait_for_selector("body:not(.settling)")
    page.get_by_role("button", name=name, exact=True).dblclick()


@pytest.mark.usefixtures("no_second_thoughts")
def test_no_slip_in_play_puts_a_drink_on_the_wrong_friend(table):
    cup, one, two = table.cup, table.one, table.two
    cup.new_game()

    # The cup took Ana for the opener, and it was Caro.
    cup.land(1, 1, photo=jpeg())
    table.tap(one, "seises")
    open_seat(one, "Dani", "Le toca")
    expect(one.locator(".sheet h2")).to_have_text("¿Quién cantó «seises»?")
    table.tap(one, "Caro", within=".sheet")
    table.both_show(".banner", "Le toca a Dani, y el cante es de Caro")
    open_seat(two, "Caro", "Le toca")
    expect(two.locator(".sheet h2")).to_have_text("¿Quién cantó «seises»?")
    press(two, "Cerrar", ".sheet")
    table.tap(two, "Levantar")
    table.score_is(0, 0, 1, 0)
    table.both_show(".moment", "La foto es de las caras de abajo")

    # A correction, with another one left open on the other phone.
    press(two, "Otros dados")
    expect(two.locator(".sheet")).to_contain_text("Arriba está la opuesta")
    press(one, "Otros dados")
    table.pick_dice(one, 6, 6)
    expect(two.locator(".sheet")).to_be_hidden()
    table.both_show(".note", "Caro se quita 1 vaso")
    check_in_sight(one, ".drinkers li")

    # Dani claims; Ana throws, and thinks better of it.
    cup.land(3, 5)
    table.tap(one, "ocho")
    cup.land(3, 4)
    table.tap(two, "Levanta Bea")
    table.both_show(".asking", "¿Qué cantó Ana?Ana ya ha tirado, y nadie levanta después de tirar.")
    table.tap(two, "Ana aún no ha cantado", "kinito")
    table.tap(two, "Bea", within=".sheet")

    # One undo for a double tap. Everyone is told what it took back, and that the dice were seen.
    table.tap(one, "Levantar")
    tap_twice(one, "Deshacer")
    table.both_show(".banners", "Estos dados ya se han visto.Deshecho: Mentira: pierde Ana; Ana bebe 1 vaso")
    table.both_show(".stage", "Duelo contra Ana")
    two.locator(".ticker").click()
    expect(two.locator(".log s")).to_contain_text(["Ana bebe", "Mentira", "Se ven los dados"])
    two.go_back()
    expect(two.locator(".sheet")).to_be_hidden()

    # Going away says that it voids the round, and the absent are marked when drinks are handed out.
    open_seat(two, "Ana", "Se ausenta")
    table.tap(two, "Anular la ronda")
    table.both_show(".banners", "Ronda 2 anulada")
    cup.land(1, 3)
    table.tap(one, "Enseñar especial", "Repartir")
    expect(one.locator(".sheet .away")).to_have_text("Anaausente")
    press(one, "Cerrar", ".sheet")

    # A profile that is left open keeps what another phone set meanwhile.
    open_seat(one, "Caro", "Nombre, color y límite")
    press(two, "Seguir")
    open_seat(two, "Caro", "Nombre, color y límite")
    two.get_by_label("Pasa al agua").fill("0")
    two.get_by_role("switch", name="Sin alcohol").click()
    table.tap(two, "Guardar")
    one.get_by_label("Motes").fill("Carol")
    table.tap(one, "Azul", "Guardar")
    from_menu(one, "Jugadores", "Caro", "Deja la partida")
    catch_up(cup, one)
    from_menu(one, "Jugadores", "Vuelve Caro")
    catch_up(cup, one)
    caro = cup.game()["players"][-1]
    assert (caro["alcohol_free"], caro["nicknames"], caro["limit"]) == (True, ["Carol"], None)
    assert len({player["colour"] for player in cup.game()["players"]}) == 4

    # The cup is unsure of the seats: it names nobody, and asks.
    cup.land(3, 4)
    put_to_the_referee(cup, actions.DoubtTurn())
    table.both_show(".unsure", "¿Seguro que le toca a Bea?")
    table.tap(one, "diez", "Levantar")
    table.both_show(".moment", "Se cantó «diez» y había siete. Bebe quien lo cantó.")
    expect(one.locator(".drinkers li")).to_have_count(0)
    table.tap(two, "Seguir", "¿Quién bebió en la ronda 4?")
    table.tap(two, "Caro", within=".sheet")
    two.keyboard.press("Escape")
    expect(one.locator(".drinkers")).to_have_text("Carobebe 1 vaso de agua")
    press(one, "Seguir")
    table.both_show(".holder-name", "Caro")

    # So it does for a special, whose debt goes to whoever turns out to have thrown it.
    cup.land(1, 4)
    put_to_the_referee(cup, actions.DoubtTurn())
    table.tap(one, "Enseñar especial")
    table.both_show(".moment", "No sé quién lo ha sacado")
    press(one, "Seguir")
    expect(one.locator(".debts")).to_contain_text("Alguien pone una regla")
    table.tap(one, "¿Seguro que le toca a Caro?")
    table.tap(one, "Bea", within=".sheet")
    table.both_show(".debts", "Bea pone una regla")

    # "Is the night over?" was asked about this game, and no other.
    from_menu(one, "Terminar")
    cup.new_game(["Eva", "Iñaki"])
    expect(one.locator(".sheet")).to_be_hidden()
    from_menu(two, "Partidas")
    two.locator(".games button").last.click()
    table.tap(two, "Que confiese")
    expect(two.locator(".summary")).to_contain_text("1 anulada")
    assert cup.game()["phase"] == "between_rounds"


def test_no_slip_in_setting_up_loses_a_game_or_its_rules(table):
    cup, one, two = table.cup, table.one, table.two
    cup.new_game(["Ana", "Bea"])
    cup.act("end")
    for page in table.phones:
        press(page, "Nueva partida")
    two.get_by_role("textbox").click()

    # House rules outlive another starting point, another rule set, and last night's table.
    press(one, "Reglas de la casa")
    press(one, "Más: especiales, escala, tiradas…")
    one.get_by_label("Tiradas en el duelo").select_option("2")
    one.get_by_label("Partir de").select_option("decenas-especiales")
    tap_twice(one, "Quitar 1-3")
    one.get_by_label("Qué hace el 2-3").select_option(label="Texto libre")
    one.keyboard.press("Escape")
    one.get_by_role("button", name="Sumas").click()
    press(one, "Reglas de la casa")
    one.keyboard.press("Escape")
    for name in ("Sobra", "Caro", "🇪🇸"):
        one.get_by_role("textbox").fill(name)
        one.keyboard.press("Enter")
    tap_twice(one, "Quitar Sobra")
    press(one, "Los mismos de la última vez")
    one.get_by_label("Quién empieza").select_option(label="Caro")
    press(one, "Editar a Caro")
    expect(one.locator(".swatches")).to_contain_text("🇪🇸")
    one.locator(".sheet").get_by_label("Nombre", exact=True).fill("Carol")
    press(one, "Guardar")
    expect(one.locator(".start")).to_contain_text("empieza Carol")
    press(one, "Carrera")
    press(one, "¡A jugar!")
    expect(one.get_by_role("alert")).to_contain_text("Un especial de texto libre lleva")
    one.get_by_role("textbox", name="Texto libre").fill("Jota")
    press(one, "Listo")
    press(one, "¡A jugar!")

    # The guest who had only touched the form sees the race.
    expect(two.locator(".race")).to_be_visible()
    game = cup.game()
    assert [player["name"] for player in game["players"]] == ["Ana", "Bea", "Carol", "🇪🇸"]
    assert (game["rules"]["duel_throws"], game["rules"]["ladder"][:2]) == (2, ["31", "42"])
    assert game["rules"]["specials"] == {"1-4": "regla", "2-3": {"text": "Jota"}}
    cup.land(3, 4)
    table.both_show(".banner", "no hay carrera: empieza Carol")
    for page in table.phones:
        press(page, "Cómo se juega")
    table.both_show(".steps li", ["y lo supera. Tras pareja «y subiendo»", "Hay 2 tiradas para devolverlo"])
    table.both_show(".rungs li", ["31", "42", "Jota"])
    for page in table.phones:
        press(page, "Volver")

    # Setting another game up explains its own rules, and asks before it ends this one.
    from_menu(two, "Nueva partida")
    press(two, "Cómo se juega")
    expect(two.locator(".help h2").first).to_have_text("Cómo se juega · Sumas")
    press(two, "Volver")
    press(two, "Los mismos de la última vez")
    press(two, "¡A jugar!")
    expect(two.locator(".sheet")).to_contain_text("Su partida se termina en todos los móviles")
    press(two, "Cancelar")

    # The list comes back with the network, and a deleted game leads somewhere.
    two.route("**/games", lambda route: route.abort("internetdisconnected"), times=1)
    from_menu(two, "Partidas")
    two.locator(".games button").first.click()
    one.evaluate(f"location.hash = 'games/{game['id']}'")
    press(one, "Borrar la partida")
    expect(one.locator(".sheet h2")).to_have_text("¿Borrar la partida en marcha?")
    press(one, "Borrar la partida", ".sheet")
    press(two, "Ver las partidas")
    table.both_show(".games", "Ana y Bea")

    # A game that began with no phone.
    cup.land(3, 4)
    for page in table.phones:
        press(page, "Volver")
    from_menu(two, "English")
    press(two, "Close", ".sheet")
    expect(two.locator(".holder-name")).to_have_text("Player 1")
    press(two, "Add names")
    press(two, "Remove Player 4")
    press(two, "Remove Player 3")
    press(two, "Add a seat")
    for field, name in zip(two.get_by_role("textbox").all(), ("Eva", "Iñaki", "Jo"), strict=True):
        field.fill(name)
    table.tap(two, "Save")
    table.both_show(".seat-name", ["Eva", "Iñaki", "Jo"])
    expect(one.locator(".banner")).to_have_count(0)
    cup.act("pause", on=True)
    cup.act("end")
    table.both_show(".who", ["Eva", "Iñaki", "Jo"])
    expect(one.locator(".who")).to_have_count(3)


def test_a_false_start_is_shown_on_its_name_and_leaves_the_signal_in_sight(table, monkeypatch):
    cup, one, two = table.cup, table.one, table.two
    is_due = threading.Event()
    monkeypatch.setattr(race, "_WAIT_SECONDS", (0, 0))
    monkeypatch.setattr(race, "_PENALTY_SECONDS", 600)
    signal = race.Race.signal_if_due
    monkeypatch.setattr(race.Race, "signal_if_due", lambda self: is_due.is_set() and signal(self))
    cup.new_game(race=True)
    press(one, "Ana")
    table.both_show(".race button:disabled", "Anasalida falsa")
    is_due.set()
    table.both_show(".race h2", "¡YA!")
    expect(one.locator(".toast .problem")).to_have_count(0)

    # The loser's finger is still hammering when the game comes up.
    box = one.get_by_role("button", name="Dani").bounding_box()
    press(two, "Caro")
    expect(one.locator(".race")).to_have_count(0)
    state = cup.state()["state"]
    for target in (box, one.get_by_role("button", name="He tirado").bounding_box()):
        one.mouse.click(target["x"] + 20, target["y"] + 20, click_count=3)
    catch_up(cup, *table.phones)
    table.both_show(".holder-name", "Caro")
    assert (cup.state()["state"], one.locator(".sheet").is_visible()) == (state, False)
