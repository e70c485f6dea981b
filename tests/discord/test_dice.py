from tests.discord.hall import in_hall


@in_hall
async def test_a_free_roll_and_the_oracle_take_real_dice(hall):
    await hall.start("classic")
    await hall.slash(hall.ann, "roll", dice="2d10kh1", faces="0 4")
    assert "10 (10, 4 dropped)" in hall.public()
    answers = {"A question that yes or no will answer": "Rain?"}
    answers["Real dice, if you rolled them"] = "00"
    await hall.fill(hall.ann, await hall.open(hall.ann, "Dice…", "Ask the oracle"), **answers)
    assert "100 against 50%" in hall.public()


@in_hall
async def test_odds_say_how_the_dice_were_read(hall):
    await hall.slash(hall.ann, "odds", of="d4r1")
    said = hall.channel.history(viewer=hall.ann)[-1].content
    assert "Mean total (3.00)" in said
    assert "until the die passes" in said
