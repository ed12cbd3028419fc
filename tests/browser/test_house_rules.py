"""A bar's own rules and company, from set-up to the next week."""

from playwright.sync_api import expect

from support.cup import start_cup
from support.pages import SHORT, check_axe, check_layout, from_menu, tap


def test_a_duel_goes_to_anyone_and_doubles_and_the_same_game_starts_again_in_two_taps(tmp_path, open_page):
    def table_of(game):
        return [player["name"] for player in game["players"]], game["rules"], game["confessions"]

    with start_cup(tmp_path) as cup:
        page = open_page(f"{cup.url}/?code={cup.code}", SHORT)
        for name in ("Ana", "Bea", "Caro"):
            page.get_by_role("textbox").fill(name)
            page.keyboard.press("Enter")
        tap(cup, page, "Reglas de la casa", "A cualquiera", "El doble", "Es once")
        expect(page.locator(".sheet")).to_contain_text("El duelo va a 1, 2, 4, 8")
        check_layout(page)
        check_axe(page)
        page.get_by_label("Ponedles nombre").fill("Bar Manolo")
        tap(cup, page, "Listo")
        page.get_by_role("switch", name="confiese un farol").click()
        check_layout(page)
        tap(cup, page, "¡A jugar!")
        expect(page.locator(".tally")).to_contain_text("confiesa un farol")

        for move, target in (("kinito", "Bea"), ("¡Contrakinito!", "Caro"), ("¡Contrakinito!", "Ana")):
            cup.land(1, 2)
            tap(cup, page, move)
            check_layout(page)
            tap(cup, page, target, within=".sheet")
            expect(page.locator(".holder-name")).to_have_text(target)
        tap(cup, page, "Levantar")
        expect(page.locator(".drinkers")).to_have_text("Anabebe 4 vasos")
        cup.land(5, 6)
        tap(cup, page, "once", "Levantar")
        expect(page.locator(".moment")).to_contain_text("VERDAD")
        first = cup.game()

        cup.act("end")
        tap(cup, page, "Otra con los mismos", "¡A jugar!")
        assert cup.game()["id"] != first["id"]
        assert table_of(cup.game()) == table_of(first)
        cup.act("end")
        page.goto("about:blank")

    with start_cup(tmp_path) as cup:
        page.goto(f"{cup.url}/?code={cup.code}")
        expect(page.locator(".setup .offer")).to_contain_text("Ana, Bea y Caro · Bar Manolo")
        check_layout(page)
        tap(cup, page, "Los mismos de la última vez", "¡A jugar!")
        assert table_of(cup.game()) == table_of(first)

        from_menu(page, "Nueva partida")
        tap(cup, page, "Bar Manolo", "Cómo se juega")
        expect(page.locator(".help")).to_contain_text("Puede ir a un tercero. Cada vuelta dobla.")
        tap(cup, page, "Qué decir")
        expect(page.locator(".talk")).to_contain_text("pasa lista")
        check_layout(page)
        tap(cup, page, "Cerrar", within=".sheet")
        tap(cup, page, "Volver", "Olvidar Bar Manolo", "Olvidarlas")
        assert cup.state()["house_rules"] == []
        page.close()


def test_a_confession_is_shown_and_the_menu_hushes_the_announcer(cup, phone):
    cup.new_game(confessions=True)
    page = phone(size=SHORT)
    for _ in range(12):
        for claim in ("diez", "seises"):
            cup.land(3, 4)
            cup.act("claim", claim=claim)
        cup.act("lift")
        if cup.game()["bluff"]:
            break
    expect(page.locator(".banner")).to_contain_text("coló «diez» con siete")
    check_layout(page)

    from_menu(page)
    for label, says in (("Veredictos", "verdicts"), ("Nada", "silent"), ("Todo", "all")):
        tap(cup, page, label)
        assert cup.state()["announcer"] == says
    check_layout(page)
