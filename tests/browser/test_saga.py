"""Force dice and Force Saga on phones, with every tap counted."""

from playwright.sync_api import expect


class Thumb:
    def __init__(self, person):
        self.person, self.taps = person, 0

    def chip(self, group, name):
        self.taps += 1
        page = self.person.seated().page
        chips = page.get_by_role("group", name=group).or_(
            page.get_by_role("radiogroup", name=group)
        )
        chips.get_by_label(name).first.check()

    def go(self):
        self.taps += 1
        self.person.confirm()

    def keep(self):
        """An option, and the button that confirms it."""
        self.taps += 2
        self.person.choose()


def side_action(person, name):
    if not person.seated().button(name).count():
        person.press("More…")
    person.press(name)


def test_a_challenge_with_a_forte_and_a_spent_die_takes_five_taps(party):
    (ann,) = party.players("force-saga", "Ann")
    ann.choose("ready:The Sword")
    thumb = Thumb(ann)
    thumb.chip("What applies", "Blade")
    thumb.chip("Light dice", "1")
    ann.check_page()
    thumb.go()
    thumb.keep()
    ann.reads("with Blade +6")
    ann.reads("Ann keeps")
    assert thumb.taps <= 5


def test_force_dice_has_the_same_screen_and_shows_the_whole_sum(party):
    gm, ann = party.table("force-dice", "Ann")
    side_action(gm, "Set a target")
    gm.sheet.get_by_label("Expert").check()
    gm.confirm()
    expect(ann.move).to_contain_text("against Expert (11)")
    expect(ann.move.get_by_role("radiogroup", name="Target")).to_have_count(0)
    thumb = Thumb(ann)
    thumb.chip("Forte", "Good")
    thumb.chip("Light dice", "1")
    ann.roll("B1 B4 R5")
    expect(ann.option("B4 R5").locator(".score")).to_contain_text("11")
    thumb.keep()
    assert thumb.taps + 1 <= 5


def test_a_duel_against_the_gms_character_ends_in_a_fall(party):
    gm, ann = party.table("force-saga", "Ann", goal=1)
    ann.choose("own")
    ann.page.get_by_label("Signature Forte").fill("Blade")
    ann.confirm()
    Thumb(ann).chip("Blade", "Expert")
    ann.confirm()
    side_action(gm, "Offer a dark die")
    gm.confirm()
    ann.choose("accept")
    side_action(gm, "Add a foe")
    gm.sheet.get_by_label("Name").fill("The Warden")
    gm.sheet.get_by_label("Fortes").fill("Cruel, Armour")
    gm.confirm()
    side_action(ann, "Make a move")
    ann.seated().option("duel").press("Enter")
    ann.page.get_by_role("group", name="Defend with").get_by_label("Past").uncheck()
    Thumb(ann).chip("Dark dice", "1")
    ann.check_page()
    ann.roll("B2 R5 R6 3")
    ann.choose("3 R5 R6")
    ann.choose("attack 5 6")
    Thumb(gm).chip("Dice that attack", "1")
    gm.roll("4 3 5")
    gm.choose("attack 4")
    expect(ann.ending).to_contain_text("Ann is fallen")
    for owed, forte in ((3, "most:Past"), (1, "forte:Blade")):
        expect(ann.move).to_contain_text(f"{owed} damage to take")
        ann.seated().option(forte).press("Enter")
    gm.reads("Ann wins the duel in round 1.")
    gm.reads("A story hook for Ann: Past.")
