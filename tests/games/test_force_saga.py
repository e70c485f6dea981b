from pathlib import Path

import pytest

from splitdice.cli.play.forms import spent_so_far
from splitdice.engine.panels import Tags
from splitdice.engine.sheets import field_of
from splitdice.engine.state import GM, ONLOOKER
from splitdice.errors import RulesError
from splitdice.games.catalogue import builtin_source, rules_from
from tests.games.refusals import refused
from tests.playing import Play

ANN, BO = 1, 2
PAGE = Path(__file__).parents[2] / "docs/duels.md"


def made(*others, **settings):
    """Ann has Past Good, Motivation Good and Blade Expert, and the Technique Feint."""
    play = Play("force-saga", "Ann", *others, **settings)
    play.say(ANN, "own", {"signature": "Blade", "foible": "Proud"}, {"rank3": "4", "tied": "Feint"})
    for seat in range(2, len(others) + 2):
        play.say(seat, "The Pilot")
    return play


def field(play, seat, key):
    return field_of(play.story.game.rules, play.story.state.character(seat), key)


def ranks(play, seat, key="fortes"):
    return {entry.name: entry.rank for entry in field(play, seat, key)}


def against(play, name, fortes, squad=0):
    play.do(GM, "challenge.foe", name=name, fortes=fortes, squad=squad)
    foe = play.story.state.extras[-1]
    play.say(ANN, "duel")
    if play.prompt(ANN).id == "duel.rival":
        play.say(ANN, name)
    return foe


def worked_duel(**settings):
    play = made(**settings).do(GM, "challenge.offer").say(ANN, "accept")
    warden = against(play, "The Warden", "Armour, Cruel")
    declared = {"attack": 2, "attack_with": ["forte:Blade"], "defend_with": [], "dark": 1}
    play.say(ANN, declared, "B2 R5 R6 plain 3", "R5 R6 plain 3", "5 6")
    declared = {"attack": 1, "attack_with": ["forte:Cruel"], "defend_with": ["forte:Armour"]}
    return play.say(GM, declared, "4 3 5", "attack 4"), warden


def test_the_worked_duel():
    play, warden = worked_duel(mending="rest")
    assert "attack 15 (Blade), defence 3; 1 toward Dark" in "".join(play.told(ONLOOKER))
    assert "attack 6 (Cruel), defence 10 (Armour)" in "".join(play.told(ONLOOKER))
    assert {"Ann takes 3 damage.", "The Warden takes 5 damage."} <= set(play.told())
    assert "The Warden has no rank left to lose, and is out." in play.told()
    play.say(ANN, "Blade", "Blade", "Past")
    assert ranks(play, ANN, "damage") == {"Blade": -2, "Past": -1}
    assert ranks(play, warden, "damage") == {"Armour": -2, "Cruel": -2}
    assert list(ranks(play, ANN, "hooks")) == ["Blade, against The Warden"]
    assert play.tracks() == {"force": -1, "light_dice": 2, "dark_dice": 0, "training": 0}
    assert play.told()[-1] == "Ann wins the duel in round 1."


def test_a_damaged_forte_gives_its_lowered_modifier_until_it_mends():
    def blade(play):
        form = play.story.position.find(ANN, "challenge.inputs")
        return next(one.detail for one in form.fields[0].options if one.label == "Blade")

    play = worked_duel(mending="rest")[0].say(ANN, "Blade", "Blade", "Past", "challenge")
    assert blade(play) == "+0"
    assert blade(play.do(GM, "duel.mend")) == "+4"
    assert blade(worked_duel()[0].say(ANN, "Blade", "Blade", "Past", "challenge")) == "+4"


def test_a_duellists_declaration_and_dice_are_kept_from_the_gm_who_opposes_them():
    seen = []
    for attack, dice in ((0, "B1 R2 plain 3"), (3, "B6 R6 plain 5")):
        play = made("Bo")
        against(play, "Ogre", "Huge")
        play.say(ANN, {"attack": attack}, dice)
        views = [play.view(seat) for seat in (GM, BO)]
        seen.append(
            [(v.characters, v.panels, v.rolls, v.prompts, play.told(v.seat)) for v in views]
        )
    assert seen[0] == seen[1]


def test_a_side_with_no_dice_makes_no_attack_and_defends_with_its_modifiers():
    play = made()
    against(play, "Ogre", "Huge, Hide")
    play.say(ANN, {"attack": 0, "attack_with": ["forte:Blade"]}, "B1 R1 plain 1")
    play.say(GM, {"attack": 3, "attack_with": [], "defend_with": ["forte:Hide"]}, "2 2 2")
    assert play.told()[-4:-2] == ["Ann takes 1 damage.", "Ogre is untouched."]


def test_damage_that_takes_the_last_rank_leaves_a_duellist_standing():
    play = made()
    against(play, "Ogre", "Huge, Hide")
    play.say(ANN, {"attack": 3, "attack_with": []}, "B1 R2 plain 4")
    play.say(GM, {"attack": 0, "defend_with": []}, "1 1 1")
    assert play.told()[-3] == "Ogre loses every rank, and is still standing."
    assert play.prompt(ANN).text.startswith("Round 2")


def test_a_forte_counts_on_one_side_only():
    play = made()
    against(play, "Ogre", "Huge")
    with refused(play, "counts once a round"):
        play.say(ANN, {"attack_with": ["forte:Blade"], "defend_with": ["forte:Blade"]})


def test_each_point_of_damage_drops_a_minion():
    play = made()
    guards = against(play, "Guards", "Drilled Average", squad=9)
    for left in (3, 0):
        play.say(ANN, {"attack": 3}, "B1 R2 plain 2").say(GM, {"attack": 0}, "1 1 1")
        assert field(play, guards, "squad") == left
    assert "Ann wins the duel in round 2." in play.told()


def test_two_duels_are_under_way_and_either_side_may_yield():
    play = made("Bo", "Cy")
    against(play, "Ogre", "Huge")
    play.say(BO, "duel").say(BO, {}, "").do(3, "duel.yield")
    assert (play.told()[-1], play.prompt(ANN).id) == (
        "Bo wins the duel in round 1.",
        "duel.declare",
    )


def test_a_challenge_adds_fortes_techniques_and_a_light_die_for_a_bonus():
    applies = ["forte:Blade", "technique:Feint (Blade)"]
    play = made().say(ANN, {"applies": applies, "flat": 1, "light": 1, "target": "master"})
    assert "13, success" in play.say(ANN, "B3 B4 R1", "B3 B4").told()[-1]
    assert play.tracks() == {"force": 1, "light_dice": 0, "dark_dice": 0, "training": 0}


def test_a_techniques_die_makes_no_tick_and_a_failure_trains():
    play = made().do(GM, "challenge.aim", number="15")
    play.say(ANN, {"dice_from": ["technique:Feint (Blade)"]}, "B6 R1 plain 6", "B6 plain 6")
    assert (play.tracks()["force"], play.tracks()["training"]) == (0, 1)


@pytest.mark.parametrize(
    ("bos", "trained"), [("B1 R1", [0, 1]), ("B3 R4", [0, 0]), ("B6 R6", [1, 0])]
)
def test_the_loser_of_an_opposed_challenge_trains(bos, trained):
    play = made("Bo").say(ANN, "challenge", {"target": "against:2"}, "B3 R4").say(BO, {}, bos)
    assert [play.tracks(seat)["training"] for seat in (ANN, BO)] == trained


def test_training_buys_a_rank_or_a_forte_outside_the_budget():
    play = made().do(GM, "correct", who="1", track="training", value=9)
    play.do(ANN, "challenge.train", forte="forte:Blade").do(ANN, "challenge.train", name="Riding")
    assert ranks(play, ANN) == {"Past": 2, "Motivation": 2, "Blade": 6, "Riding": 2}
    assert play.view().characters[0].panels[-1].rows == (
        ("1 of 4 picks, 1 of 5 Technique points",),
    )
    with refused(play, "4 training points"):
        play.do(ANN, "challenge.train", name="Song")


@pytest.mark.parametrize("name", ["The Sword", "The Pilot", "The Seer"])
def test_each_ready_character_uses_the_whole_budget(name):
    (budget,) = Play("force-saga").say(ANN, name).view().characters[0].panels[-1].rows
    assert budget == ("4 of 4 picks, 5 of 5 Technique points",)


def test_fall_and_redemption():
    def tick(play, side):
        colour = {"light": "B", "dark": "R"}[side]
        play.do(GM, "correct", who="1", track=f"{side}_dice", value=1)
        play.say(ANN, {side: 1}, f"B5 R5 {colour}6", f"{colour}5 {colour}6")
        return field(play, ANN, "standing")

    play, path = made(goal=2), ["dark"] * 3 + ["light"] * 4 + ["dark"] * 2
    standings = [tick(play, side) for side in path]
    assert standings == ["", *["fallen"] * 3, *["redeemed"] * 2, *["radiant"] * 2, "shaken"]
    assert sum(line.what == "turning" for line in play.story.journal.lines(GM)) == 4
    play = made(goal=1, retire="yes")
    tick(play, "dark")
    assert play.ending() == "fallen"


def test_house_rules_use_the_duel_flow():
    play = Play(PAGE.read_text("utf-8").split("```")[1].removeprefix("toml"), "Ann", "Bo")
    play.do(BO, "edit-entry", who="2", field="fortes", name="Wit", rank="Keen")
    play.say(ANN, "Bo", {"attack": 3}, "1 6 7 8", "6 7 8")
    play.say(BO, {"attack": 0}, "1 2 2 3", "2 2 3")
    assert "Ann wins the duel in round 1." in play.told()


@pytest.mark.parametrize(
    ("old", "new", "key"),
    [
        ("\nfortes = { type", "\ntalents = { type", None),
        ("keep = 3", 'keep = "1 + light"', "moves.duel.keep"),
        ("keep = 3", "keep = 3\nreroll = { times = 1 }", "moves.duel.reroll"),
        ("ranked = true, max = -1", "ranked = true, max = 3", "sheet.damage"),
        ("\nfoible = { help", '\nfoible = { type = "number", help', "sheet.foible.type"),
    ],
)
def test_house_rules_that_do_not_suit_the_flows(old, new, key):
    source = builtin_source("force-saga").replace(old, new)
    if key in (None, "sheet.foible.type"):
        source = source[: source.index("# A new player is offered")]
    with pytest.raises(RulesError) as refusal:
        rules_from(source, "house")
    assert refusal.value.key == (key or "sheet.fortes")


def card(play, seat, viewer=None):
    (one,) = (c for c in play.view(seat if viewer is None else viewer).characters if c.seat == seat)
    tags = (panel for panel in one.panels if isinstance(panel, Tags))
    return [(panel.title, tag.name, tag.note) for panel in tags for tag in panel.tags]


def test_a_squad_with_no_minion_left_is_beaten_for_good():
    play = made()
    squad = against(play, "Guards", "Guards Average", squad=1)
    play.say(ANN, {"attack": 3}, "B6 R6 plain 6").say(GM, {"attack": 0}, "1 1 1")
    guards = play.story.state.character(squad)
    assert (guards.retired, guards.ending) == (True, "beaten")
    assert not any(prompt.actor == squad for prompt in play.story.position.prompts)
    assert not any(prompt.id.startswith("duel.") for prompt in play.story.position.due)


@pytest.mark.parametrize(
    ("attack", "light", "dice", "told"),
    [
        (3, 0, ["B1 R1 plain 1"], "Ann wins the duel in round 1."),
        (0, 0, ["B1 R1 plain 1"], "Bo wins the duel in round 1."),
        (0, 1, ["B1 B1 R1 plain 1", "B1 B1 R1"], "Both are out in round 1."),
    ],
)
def test_damage_decides_a_duel_before_an_ending_does(attack, light, dice, told):
    play = made("Bo", retire="yes", goal=1)
    play.say(ANN, "duel", {"attack": attack, "light": 1}, "B6 B6 R6 plain 6", "B6 B6 R6")
    play.say(BO, {"attack": 0, "defend_with": [], "light": light}, *dice)
    assert play.ending() == "radiant"
    assert told in play.told()


@pytest.mark.parametrize("yielder", [ANN, BO])
def test_dice_that_were_rolled_stay_spent_after_a_yield(yielder):
    play = made("Bo").say(ANN, "duel", {"light": 2}, "B1 B1 B2 R1 plain 1")
    assert play.do(yielder, "duel.yield").tracks()["light_dice"] == 0


def test_dice_stay_spent_when_an_opposed_challenge_is_declined():
    declared = {"light": 1, "flat": 1, "target": "against:2"}
    play = made("Bo").say(ANN, "challenge", declared, "B1 B2 R3")
    assert play.do(BO, "challenge.decline").tracks()["light_dice"] == 0


def test_the_card_shows_ranks_as_they_stand():
    play = worked_duel(mending="rest")[0].say(ANN, "Blade")
    for viewer in (ANN, ONLOOKER):
        assert card(play, ANN, viewer) == [
            ("Fortes", "Past", "Good +2"),
            ("Fortes", "Motivation", "Good +2"),
            ("Fortes", "Blade", "Good +2, down from Expert"),
        ]
    assert card(made(), ANN, ONLOOKER) == []


def test_the_keep_that_brings_a_fall_says_so_and_then_the_card_does():
    play = made("Bo", goal=1).do(GM, "challenge.offer", who="1").say(ANN, "accept")
    play.say(ANN, "duel", {"dark": 1, "attack": 0}, "B1 R2 R3 plain 4")
    falls = [one.key for one in play.prompt(ANN).options if "leaves Ann fallen" in one.detail]
    assert len(falls) == 2
    assert all("R2 R3" in key for key in falls)
    play.say(ANN, falls[0]).say(BO, {"attack": 0}, "B1 R1 plain 1")
    assert ("Standing", "fallen", "") in card(play, ANN, BO)


@pytest.mark.parametrize("retire", ["no", "yes"])
def test_correcting_a_fall_is_no_redemption(retire):
    play = made(retire=retire).do(GM, "correct", who="1", track="force", value=-5)
    play.do(GM, "correct", who="1", track="force", value=0)
    assert field(play, ANN, "standing") == ""
    assert not any("redeemed" in line for line in play.told())


def test_the_running_count_of_picks_is_what_the_card_will_say():
    play = Play("force-saga").say(ANN, "own", {})
    picks = {"rank1": "6", "rank2": "6", "rank3": "4", "new": "Pilot (Master); Cook, Sulk poor"}
    assert spent_so_far(play.prompt(ANN), {"rank1": "2"}) == ""
    assert spent_so_far(play.prompt(ANN), picks) == "9 of 4 picks so far"
    assert "9 of 4 picks" in str(play.say(ANN, picks).view(ANN).characters[0].panels)
