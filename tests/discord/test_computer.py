"""The computer's seat, and advice, in Discord."""

from tests.discord.hall import in_hall


@in_hall
async def test_a_table_starts_with_the_computer_seated(hall):
    await hall.start("classic", 0, computer="Cy", level="easy")
    assert "begins once a person joins" in hall.board().content
    await hall.slash(hall.ann, "join")
    assert "begins once" not in hall.board().content
    memory = (await hall.story()).memory
    assert memory.computers == {1: "easy"}
    assert not memory.moves_made[1], "It played before anyone could join."
    assert "The computer plays Cy" in hall.public()


@in_hall
async def test_advice_comes_with_each_decision_until_it_is_put_away(hall):
    await hall.start("classic", 1)
    await hall.slash(hall.ann, "advise")
    await hall.restart()
    await hall.slash(hall.ann, "play")
    await hall.press(hall.ann, "Roll")
    hand = hall.hand(hall.ann).content
    assert "For the most successes" in hand
    keeps = [line for line in hand.splitlines() if line.startswith("- **")]
    assert {line.split()[-1] for line in keeps} == {"successes"}
    assert "★" in hand
    assert "For the most" not in (await hall.slash(hall.ann, "advise", wanted=False)).content


@in_hall
async def test_a_waiting_hand_goes_on_to_the_next_round_with_the_whole_reveal(hall):
    await hall.start("skirmish")
    for person in (hall.ann, hall.bo):
        await hall.slash(person, "play")
        await hall.press(person, "3 red, 3 blue")
        await hall.type(person, "B1 B2 B6 R1 R2 R3")
        assert "rolls" in hall.hand(person).content
        await hall.type(person, "B6 R2 R3")
    hand = hall.hand(hall.ann).content
    assert "Round 2" in hand
    assert "Ann keeps" in hand
    assert "Bo keeps" in hand
    assert "(secret)" not in hand
