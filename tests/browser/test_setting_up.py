"""Joining, and setting a table up."""

from playwright.sync_api import expect

from kinito.engine.seating import COLOURS
from support.cup import start_cup
from support.pages import catch_up, check_axe, check_layout, from_menu, press

AWKWARD = ["Iñaki", "José Luis", "🍺", "<b>", "=1+1", "<img src=x onerror=f()>", "{name}"]


def add(page, *names):
    for name in names:
        page.get_by_role("textbox").fill(name)
        page.keyboard.press("Enter")


def started(cup, page):
    press(page, "¡A jugar!")
    expect(page.locator(".stage, .race")).to_be_visible()
    return cup.game()


def test_a_watcher_has_no_moves_until_it_types_the_code(cup, phone):
    cup.new_game()
    page = phone(joined=False, expected=["403"])
    expect(page.locator(".holder-name")).to_have_text("Ana")
    expect(page.locator(".controls button")).to_have_count(0)
    press(page, "Unirse")
    add(page, "NOPE00")
    expect(page.get_by_role("alert")).to_have_text("Ese no es el código de esta mesa.")
    add(page, cup.code.lower())
    expect(page.get_by_role("button", name="He tirado")).to_be_visible()

    # It stays joined, also after a link with a wrong code.
    page.goto(f"{page.url}?code=WRONG1")
    press(page, "Cerrar")
    press(page, "He tirado")
    expect(page.locator(".thrown")).to_be_visible()
    assert "code" not in page.url


def test_another_site_cannot_act_through_a_joined_phone(cup, phone):
    page = phone(expected=["CORS", "ERR_FAILED", "403", "ERR_BLOCKED", "Content Security Policy"])
    expect(page.locator(".setup")).to_be_visible()
    actions = page.url.split("#")[0] + "api/v1/actions"
    page.route("**/other-site", lambda route: route.fulfill(content_type="text/html", body="<title>Other</title>"))
    page.goto(f"{cup.url}/other-site")
    outcomes = page.evaluate(
        """async ([url, code]) => {
          const post = { method: "POST", body: '{"state": 0, "type": "quiet", "on": true}', credentials: "include" };
          const tries = [{ ...post, mode: "no-cors" }, { ...post, headers: { "Kinito-Code": code } }];
          return (await Promise.allSettled(tries.map((options) => fetch(url, options)))).map(({ status }) => status);
        }""",
        [actions, cup.code],
    )
    assert outcomes[1] == "rejected"
    assert not cup.state()["quiet"]


def test_bad_names_get_a_message_and_lose_nothing(phone):
    page = phone()
    add(page, "Iñaki")
    for name, message in (("  ", "Escribe un nombre"), ("x" * 25, "24 caracteres"), ("INAKI", "Ya hay un «INAKI»")):
        add(page, name)
        expect(page.get_by_role("alert")).to_contain_text(message)
        expect(page.get_by_role("textbox")).to_have_value(name)
    page.get_by_role("textbox").fill("")
    press(page, "¡A jugar!")
    expect(page.get_by_role("alert")).to_contain_text("al menos 2")


def test_names_and_rules_stay_text(cup, phone):
    page = phone()
    add(page, *AWKWARD)
    started(cup, page)
    expect(page.locator(".seat-name")).to_have_text(AWKWARD)
    cup.act("give_turn", player=4)
    cup.land(1, 4)
    cup.act("show")
    cup.act("set_rule", text="<b>=1+1</b>")
    expect(page.locator(".quote")).to_have_text("<b>=1+1</b>")
    press(page, "Seguir")
    page.locator(".ticker").click()
    expect(page.locator(".log li").first).to_have_text("Regla de <b>: <b>=1+1</b>")
    cup.act("end")
    expect(page.locator(".who")).to_have_text(AWKWARD)
    expect(page.locator("img")).to_have_count(0)


def test_everything_chosen_reaches_the_game(cup, phone):
    page = phone()
    add(page, "Ana", "Bea", "Sobra", "Caro")
    press(page, "Quitar Sobra")
    page.get_by_label("Quién empieza").select_option(label="Caro")
    press(page, "Subir a Caro")
    press(page, "Editar a Bea")
    page.get_by_label("Motes").fill("Beíta, la Jefa")
    page.get_by_label("Pasa al agua").fill("5")
    press(page, "Azul")
    press(page, "Guardar")
    press(page, "Puntos")

    press(page, "Reglas de la casa")
    press(page, "Hay que subir")
    press(page, "Más: especiales, escala, tiradas…")
    press(page, "Quitar 2-3")
    page.get_by_label("Qué hace el 1-4").select_option(label="Texto libre")
    page.get_by_role("textbox", name="Texto libre").press_sequentially("Todos de pie")
    press(page, "Añadir un especial")
    press(page, "siete")
    page.get_by_label("Tiradas en el duelo").select_option("2")
    press(page, "Listo")
    page.reload()

    game = started(cup, page)
    seats = [(one["name"], one["colour"], one["nicknames"], one["limit"]) for one in game["players"]]
    assert seats == [
        ("Ana", COLOURS[1], [], None),
        ("Caro", COLOURS[3], [], None),
        ("Bea", COLOURS[0], ["Beíta", "la Jefa"], 5),
    ]
    rules = game["rules"]
    assert (game["turn"], game["unit"]) == (2, "puntos")
    assert (rules["ladder"][0], rules["duel_throws"], rules["must_beat"]) == ("ocho", 2, True)
    assert rules["specials"] == {"1-3": "manda", "1-4": {"text": "Todos de pie"}, "1-5": "todos"}
    press(page, "Cómo se juega")
    expect(page.locator(".help")).to_contain_text("Hay 2 tiradas")
    expect(page.locator(".help")).to_contain_text("Todos de pie")


def test_the_race_goes_to_the_first_tap_after_the_signal(cup, phone):
    page = phone()
    add(page, "Ana", "Bea")
    press(page, "Carrera")
    started(cup, page)
    expect(page.locator(".race h2")).to_have_text("¡YA!")
    press(page, "Bea")
    expect(page.locator(".holder-name")).to_have_text("Bea")


def test_a_game_that_begins_meanwhile_does_not_take_the_form_away(cup, phone):
    typing, idle = phone(), phone()
    add(typing, "Ana")
    typing.keyboard.type("Be")
    cup.land(3, 4)
    catch_up(cup, typing, idle)
    typing.keyboard.type("a\n")
    expect(typing.locator(".name-tag")).to_have_text(["Ana", "Bea"])
    expect(typing.locator(".banner")).to_contain_text("Ya hay una partida en marcha")

    press(idle, "Poner nombres")
    check_layout(idle)
    check_axe(idle)
    idle.get_by_role("textbox").nth(0).fill("Iñaki")
    idle.get_by_role("textbox").nth(1).fill("Eva")
    press(idle, "Guardar")
    expect(idle.locator(".seat-name").nth(1)).to_have_text("Eva")
    expect(idle.locator(".holder-name")).to_have_text("Iñaki")
    assert cup.game()["thrown"]


def test_last_nights_table_is_offered_and_its_game_can_be_reopened_or_deleted(tmp_path, open_page):
    with start_cup(tmp_path) as cup:
        cup.new_game(["Iñaki", "Eva"], rules="decenas-especiales", unit="tragos")
        last_night = cup.game()
    with start_cup(tmp_path) as cup:
        page = open_page(f"{cup.url}/?code={cup.code}")
        expect(page.locator(".resumed h2")).to_have_text("¿Seguir o nueva?")
        press(page, "Nueva")
        press(page, "Los mismos de la última vez")
        tonight = started(cup, page)
        assert tonight["id"] != last_night["id"]
        assert all(tonight[key] == last_night[key] for key in ("players", "rules", "unit"))

        from_menu(page, "Partidas")
        page.locator(".games button").last.click()
        press(page, "Seguir jugándola")
        expect(page.locator(".sheet h2")).to_have_text("¿Terminar la partida en marcha?")
        press(page, "Seguir jugándola", ".sheet")
        expect(page.locator(".stage")).to_be_visible()
        assert cup.game()["id"] == last_night["id"]
        page.evaluate(f"location.hash = 'games/{tonight['id']}'")
        press(page, "Borrar la partida")
        press(page, "Borrar la partida", ".sheet")
        expect(page.locator(".games li")).to_have_count(1)
        page.close()


def test_english_is_a_choice_that_lasts(cup, phone):
    cup.new_game()
    page = phone(locale="en-GB")
    from_menu(page, "English")
    expect(page.locator(".sheet h2").first).to_have_text("Menu")
    page.reload()
    expect(page.get_by_role("button", name="I threw")).to_be_visible()
    expect(page.locator("html")).to_have_attribute("lang", "en")
