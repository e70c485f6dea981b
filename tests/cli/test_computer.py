"""The computer's seat, and advice, in the terminal."""

ROUND = "B2 B3 R3 R5\nB3 R5\n"


def test_the_keyboard_stays_with_the_person_and_undo_takes_back_the_reply(run):
    options = "--players", "Ann", "--computer", "Cy", "--level", "easy", "--seed", "1"
    shown = run("play", "classic", *options, stdin=f"{ROUND}/undo\n").stdout
    assert "Cy keeps" in shown
    assert "Cy> " not in shown
    assert "Undone: Ann's keep, and what the computer did after it." in shown


def test_advice_stays_on_until_it_is_put_away(run):
    lines = f"B2 B3 R3 R5\n/advise\nB3 R5\n{ROUND}/advise stop\n{ROUND}"
    shown = run("play", "fight-the-machine", "--players", "Ann", stdin=lines).stdout
    assert shown.count("For the most successes") == 2


def test_advice_is_as_it_was_left_when_a_table_is_resumed(run):
    lines = "B2 B3 R3 R5\n/advise longest\n"
    table = run("play", "fight-the-machine", "--players", "Ann", stdin=lines).stdout.split()[-1]
    assert "For the longest" in run("play", "--resume", table, stdin="/advise stop\n").stdout
    assert "For the longest" not in run("play", "--resume", table, stdin="").stdout


def test_secret_lines_come_in_their_place_among_the_open_ones(run):
    options = "--players", "Ann", "--computer", "Cy", "--level", "easy", "--seed", "3"
    shown = run("play", "snowballs", *options, stdin="throw\n5\n").stdout
    order = "Ann's Plan: Throw. (secret)", "Both show", "Ann rolls 5.", "│   5   │", "Ann shows 5"
    assert sorted(order, key=shown.index) == list(order)
