"""Moves that the page has never heard of: any dice, inputs, rerolls and slots, at phone size."""

from playwright.sync_api import expect


def rules(move, tracks="[tracks.nerve]\nstart = 4\nmax = 9\n[tracks.luck]\nstart = 1"):
    return f'format = 2\ntitle = "Night Ferry"\n{tracks}\n[moves.cross]\n{move}'


def test_inputs_keep_their_last_value_and_roll_with_one_tap(party):
    move = """
        inputs.stat = { tracks = ["nerve", "luck"] }
        inputs.help = { max = 2 }
        inputs.tide = { min = -3, max = 8, default = 0 }
        dice.oar = { count = "1 + help", sides = 8, colour = "teal" }
        dice.fog = { sides = 12 }
        total = "sum(all) + stat + tide"
    """
    (ann,) = party.players(rules(move), "Ann")
    ann.move.get_by_role("radio", name="Luck").check()
    ann.move.get_by_role("radio", name="2", exact=True).check()
    ann.press("Less: Tide")
    ann.page.reload()
    ann.seated().check_page()
    ann.button("Roll").click()
    expect(ann.felt.locator("small")).to_have_text(["fog", "oar", "oar", "oar"])
    expect(ann.move.get_by_role("radio", name="Luck")).to_be_checked()
    expect(ann.move.get_by_role("spinbutton")).to_have_value("-1")
    ann.roll("oar 1 2 8 fog 12")
    expect(ann.felt).to_contain_text("Ann gets 23")


def test_dice_are_tapped_to_reroll_and_real_ones_are_asked_for_again(party):
    move = """
        dice.oar = { count = 2, sides = 4 }
        dice.fog = { sides = 10 }
        reroll = { pick = true, hold = { oar = [1] } }
        effects = [{ if = "total < 9", change = { nerve = -1 } }]
    """
    ann, bo = party.players(rules(move), "Ann", "Bo")
    ann.roll("oar 1 3 fog 2")
    expect(ann.button("oar 1", ann.felt)).to_be_disabled()
    expect(ann.option("stand")).to_contain_text("−1 Nerve")
    ann.press("fog 2", ann.felt)
    expect(bo.felt.locator(".held")).to_have_text("2fog")
    ann.check_page()
    ann.confirm()
    ann.press("fog 10", ann.sheet)
    ann.press("Use these dice")
    bo.reads("Ann gets 14")


def test_dice_are_tapped_onto_slots(party):
    move = """
        dice.plain = { count = 5 }
        slots = ["speed", "quiet", "cargo"]
        total = "speed"
        effects = [{ change = { nerve = "quiet - 4", luck = "cargo" } }]
    """
    (ann,) = party.players(rules(move), "Ann")
    ann.roll("1 2 3 5 6")
    for tap in ("5", "2", "3", "quiet: 2", "6"):
        ann.press(tap, ann.felt)
    expect(ann.page.locator(".summary")).to_have_text("Nerve 4 → 6, Luck 1 → 4")
    ann.check_page()
    ann.confirm()
    ann.sees("Ann", "Nerve", 6)


def test_the_keypad_has_each_dies_own_faces_and_the_last_entry_counts(party):
    move = "dice.omen = { faces = [-1, 0, 0, 1] }\ndice.wave = { explode = 2 }"
    (ann,) = party.players(rules(move), "Ann")
    ann.press("Real dice")
    ann.sheet.get_by_text("Type them instead").click()
    ann.sheet.get_by_label("Dice", exact=True).fill("omen 1 wave 1")
    expect(ann.sheet.locator(".keypad button")).to_have_text(["−1", "0", "1"])
    for face in ("omen 0", "wave 6", "wave 3"):
        ann.press(face, ann.sheet)
    ann.press("Use these dice")
    expect(ann.felt).to_contain_text("Ann gets 9")
    expect(ann.journal.get_by_role("img", name="omen 0, wave 9").first).to_be_visible()


def test_one_of_several_moves_is_called_with_a_tap(party):
    second = (
        'dice.plain = {}\n[moves.bail]\ntext = "When the boat fills."\ndice.pail = { sides = 4 }'
    )
    (ann,) = party.players(rules(second), "Ann")
    expect(ann.option("bail")).to_contain_text("When the boat fills.")
    ann.option("cross").press("Enter")
    ann.press("Make another move")
    ann.seated().option("bail").press("Enter")
    ann.roll("3")
    ann.reads("Ann gets 3")
