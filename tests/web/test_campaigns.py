"""A campaign over HTTP: set-up, tools, the journal, characters, and lists of tables."""

import json

from msgspec.structs import replace

from splitdice.games.catalogue import load_rules
from splitdice.table.archive import export_text
from splitdice.table.log import Join, Note, new_header
from tests.web.people import Person, refused


def imported(host, export):
    made = host.http.post("/api/tables/import", content=export).raise_for_status().json()
    return Person(host, made["table"], made["key"])


def test_set_up_takes_a_name_more_moves_and_endings(host):
    [entry] = [one for one in host.http.get("/api/games").json() if one["id"] == "classic"]
    assert entry["as_move"] and "red" in entry["endings"]
    gm, ann, _ = host.table(
        "classic", name="Tuesdays", moves=["short-rest"], endings={"red": "Fin."}
    )
    assert ann.view()["name"] == gm.link("invite").get("/invitation").json()["name"] == "Tuesdays"
    assert len(ann.view()["prompts"][0]["options"]) == 2
    assert "Fin." in gm.told()[-1]
    reply = host.http.post("/api/tables", json={"game": "classic", "moves": ["skirmish"]})
    assert reply.status_code in (400, 422) and "cannot be" in reply.text


def test_a_thirteenth_player_is_told_the_limit(host):
    wish = {"game": "classic", "players": [f"Player {n}" for n in range(13)]}
    reply = host.http.post("/api/tables", json=wish)
    assert refused(reply) == (422, "limit")
    assert "The table is full: Split Decision seats 12." in reply.text


def test_play_time_follows_the_settings(host):
    def rolls(goal):
        wish = {"game": "classic", "settings": {"goal": goal}, "players": 3}
        return host.http.post("/api/play-time", json=wish).json()["rolls"]

    assert 3 < rolls(5) < rolls(30)


def test_a_tool_is_listed_tried_and_answered(host):
    gm, ann, _ = host.table("classic")
    gms, anns = ({tool["id"] for tool in one.get("/tools").json()["tools"]} for one in (gm, ann))
    assert "change-setting" in gms - anns and "free-roll" in anns
    form, before = {"setting": "goal", "value": "7"}, gm.told()
    lines = gm.post("/dry-run", prompt="change-setting", value=form).json()["lines"]
    assert lines and gm.told() == before
    assert refused(ann.post("/dry-run", prompt="change-setting", value=form)) == (422, "illegal")
    assert refused(ann.post("/dry-run", prompt="free-roll", value={"dice": "d6"}))[0] == 422
    gm.use("change-setting", **form)
    assert gm.told() == [*before, *(line["text"] for line in lines)]


def test_the_journal_is_searched_sifted_and_paged(host):
    gm, ann, _ = host.table()
    gm.use("chapter", text="The Fog")
    for text in ("A **fog** rolls in.", "Nothing stirs.", "More FOG. <b>x</b> ![](http://x/y)"):
        ann.move("note", text=text)

    def numbers(**query):
        return [line["number"] for line in ann.get("/journal", **query).json()["lines"]]

    assert numbers(search="fog") == [2, 3, 5]
    assert numbers(search="fog", before=5, limit=1) == [3]
    assert (numbers(what="chapter"), numbers(story="true")) == ([2], [2, 3, 4, 5])
    html = "".join(line.get("html", "") for line in ann.get("/journal").json()["lines"])
    assert "<strong>fog</strong>" in html and "<b>" not in html and "<img" not in html
    assert "joins" in ann.get("/journal.md").text
    assert "joins" not in ann.get("/journal.md", story="true").text


def test_days_are_the_readers_own(host):
    late = "2026-01-31T23:30:00Z"
    events = [Join(name="Ann", at=late), Note(seat=1, text="Late.", at=late)]
    gm = imported(host, export_text(new_header(load_rules("classic")), events))
    assert "2026-01-31" in gm.get("/journal.md").text
    assert "2026-02-01" in gm.get("/journal.md", zone="Asia/Tokyo").text
    for zone in ("Mars/Olympus", "../etc/passwd", "\x00", "Europe"):
        assert refused(gm.get("/journal.md", zone=zone)) == (400, "unreadable")


def test_a_character_prints_and_moves_to_another_table(host):
    _, ann, _ = host.table()
    ann.use("edit-sheet", who="1", field="description", value="Tall & <grim>")
    assert "Tall &amp; &lt;grim&gt;" in ann.get("/characters/1/sheet").json()["html"]
    _, cy = host.table(players=["Cy"])
    cy.use("import-character", file=ann.get("/characters/1").text, who="1")
    assert cy.get("/characters/1").json() == ann.get("/characters/1").json()
    for path in ("/characters/0", "/characters/3", "/characters/1000/sheet"):
        assert refused(ann.get(path)) == (404, "not-found")


def test_lists_follow_names_and_tell_an_import_from_its_original(host):
    def listed(person):
        owner = {"Authorization": f"Bearer {host.server.owner_key}"}
        tables = host.http.get("/api/tables", headers=owner).json()
        [entry] = [(one["name"], one["players"]) for one in tables if one["id"] == person.table]
        glance = person.get("/glance").json()
        assert (glance["name"], glance["players"]) == entry
        return entry

    gm, ann, _ = host.table(name="Tuesdays")
    ann.use("rename-player", who="1", name="Anna")
    gm.answer({"who": "2"}, "remove")
    assert listed(gm) == ("Tuesdays", ["Anna"])
    copy = imported(host, gm.get("/export").content)
    assert listed(copy) == (f"Tuesdays (imported copy {copy.table[:4]})", ["Anna"])
    copy.use("rename-table", name="What if")
    gm.move("undo")
    assert (listed(copy), listed(gm)) == (("What if", ["Anna"]), ("Tuesdays", ["Anna", "Bo"]))


def test_a_glance_tells_whose_go_it_is_and_claims_no_seat(host):
    gm, ann, bo = host.table()
    ann.answer()
    assert [one.get("/glance").json()["due"] for one in (ann, bo)] == [True, False]
    assert gm.link("invite").get("/invitation").json()["unclaimed"] == [{"seat": 2, "name": "Bo"}]


def test_whoever_has_lost_a_seat_is_told_how_to_get_it_back(host):
    gm, ann, _ = host.table()
    invite, _ = gm.link("invite"), ann.view()
    assert "claim that seat" in invite.join(name="bo").text
    for reply in (invite.join(name="ann"), invite.join(seat=1), ann.holding("x").get("/view")):
        assert "ask the GM to make you a new one" in reply.text


def test_a_long_story_is_imported_whole_and_opens_from_its_snapshot(host):
    gm, *_ = host.table()
    header = replace(new_header(load_rules("classic")), id=gm.table)
    notes = [Note(seat=1, text=f"Line {n}\n\u2028語", at=header.created) for n in range(11_000)]
    export = export_text(header, [Join(name="Ann", at=header.created), *notes])
    copy = imported(host, export)
    assert copy.view()["journal"][-1]["number"] == 11_000
    assert copy.get("/journal", before=2).json()["lines"][1]["text"] == notes[0].text
    assert copy.get("/export").json()["events"] == json.loads(export)["events"]
    damaged = host.http.post("/api/tables/import", content=export.replace("Line 7\\", "Lime 7\\"))
    assert "checksum" in damaged.text
    assert copy.send("DELETE", "").status_code == 204
    assert refused(copy.get("/view")) == (404, "not-found")
