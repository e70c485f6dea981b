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
    assert "For the most successes" in hall.hand(hall.ann).content
    assert "For the most" not in (await hall.slash(hall.ann, "advise", wanted=False)).content
