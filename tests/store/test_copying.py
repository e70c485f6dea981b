import json

import pytest
from msgspec.structs import replace

from splitdice.store import copying
from splitdice.store.keys import Keys, digest_of
from splitdice.store.tables import Store
from splitdice.table.log import Join
from tests.postgres import PASSWORD
from tests.store.samples import add_key, digests, header, new_table, note, notes, sql


@pytest.fixture
def file(tmp_path):
    with Store(tmp_path / "file.db") as store:
        yield store


def copy(source, target):
    return {c.table: c.outcome for c in copying.copy_tables(source.database, target.database)}


def test_a_backup_restores_stories_links_and_request_keys(store, file, tmp_path):
    played, empty = new_table(file, "a"), file.create(header())
    file.open(played).submit(note("b", key="k"))
    add_key(file, played, "digest")
    assert copy(file, store) == {played: "added", empty: "added"}
    with Store(tmp_path / "restored.db") as restored:
        copy(store, restored)
        assert sorted(restored.summaries()) == sorted(file.summaries())
        assert restored.header(played) == file.header(played)
        assert restored.read(played) == file.read(played)
        assert digests(restored) == ["digest"]


def test_repeating_it_only_ever_adds_to_a_story(store, file):
    same, grown, ahead, forked, relinked = (new_table(file, "a") for _ in range(5))
    copy(file, store)
    only_there, namesake = new_table(store, "b"), new_table(store, "a")
    file.create(replace(store.header(namesake), created="2001-01-01T00:00:00Z"))
    file.append_many([(grown, 2, note("b")), (forked, 2, note("b")), (forked, 3, note("c"))])
    store.append_many([(ahead, 2, note("b")), (forked, 2, note("other"))])
    add_key(store, ahead, "ahead")
    add_key(store, forked, "forked")
    add_key(file, relinked, "renewed")
    add_key(file, forked, "of the other story")
    assert copy(file, store) == {
        same: "unchanged",
        grown: "updated",
        ahead: "ahead",
        forked: "diverged",
        relinked: "updated",
        namesake: "diverged",
    }
    stories = [notes(store, table_id) for table_id in (grown, ahead, forked, only_there)]
    assert stories == [["a", "b"], ["a", "b"], ["a", "other"], ["b"]]
    assert digests(store) == ["ahead", "forked", "renewed"]


def test_a_revoked_key_stays_revoked_whichever_way_the_copy_goes(store, file):
    table_id, live, backup = new_table(file), Keys(file.database), Keys(store.database)
    leaked = live.replace(table_id, 1)
    copy(file, store)
    renewed = live.replace(table_id, 1)
    assert copy(store, file) == {table_id: "unchanged"}
    assert copy(file, store) == {table_id: "updated"}
    for keys in (live, backup):
        statuses = {digest: grant.status for digest, grant in keys.grants(table_id).items()}
        assert statuses == {digest_of(leaked): "revoked", digest_of(renewed): "held"}


def test_a_seat_with_a_key_on_each_side_keeps_the_one_it_has_there(store, file):
    table_id = new_table(file)
    copy(file, store)
    here, there = (digest_of(Keys(one.database).replace(table_id, 1)) for one in (file, store))
    assert [copy(file, store)[table_id] for _ in range(2)] == ["updated", "unchanged"]
    grants = Keys(store.database).grants(table_id)
    assert (grants[here].status, grants[there].status) == ("revoked", "held")


def test_an_imported_story_is_the_same_story(store, file):
    table_id = file.create(same := header(), [Join(name="Ann", key="k"), note("a")])
    store.create(same, [Join(name="Ann")])
    assert copy(file, store) == {table_id: "updated"}


def test_a_table_is_copied_as_it_stood_at_one_moment(store, file, monkeypatch):
    table_id, events_in = new_table(store), copying.events_in

    def while_bo_joins(connection, table_id):
        found = events_in(connection, table_id)
        store.append(table_id, 1, Join(name="Bo"))
        add_key(store, table_id, "Bo's")
        return found

    monkeypatch.setattr(copying, "events_in", while_bo_joins)
    copy(store, file)
    assert (file.lengths([table_id]), digests(file)) == ({table_id: 1}, [])
    assert digests(store) == ["Bo's"]


def test_damage_on_either_side_spares_the_other_tables(store, file):
    there = new_table(file, "a")
    copy(file, store)
    here, sound = new_table(file, "a"), new_table(file, "a")
    sql(store, "UPDATE events SET body = '{'")
    sql(file, f"UPDATE events SET body = '{{' WHERE table_id = '{here}'")
    assert copy(file, store) == {there: "damaged", here: "damaged", sound: "added"}
    assert store.lengths([here, sound]) == {sound: 2}


def test_the_command_reports_each_outcome(run, store, location, file):
    table_id, source = new_table(file), file.database.name
    done = run("copy", "--db", source, location)
    assert (done.exit_code, done.stdout.rpartition(", ")[2]) == (0, "1 table: 1 added.\n")
    file.append(table_id, 1, note("here"))
    store.append(table_id, 1, note("there"))
    refused = run("copy", "--db", source, location, "--json")
    assert json.loads(refused.stdout) == [{"table": table_id, "outcome": "diverged"}]
    assert refused.exit_code == 1 and f"splitdice export {table_id}" in refused.stderr
    assert PASSWORD not in done.output + refused.output


def test_the_command_refuses_what_would_be_no_backup(run, file, tmp_path):
    for source, target, message in [
        (tmp_path / "typo.db", tmp_path / "backup.db", "no splitdice database"),
        (file.database.name, f"{tmp_path}/./file.db", "is the database being copied"),
        (file.database.name, "", "Name the database"),
    ]:
        result = run("copy", "--db", source, target)
        assert result.exit_code == 2 and message in result.stderr
    assert {path.stem for path in tmp_path.iterdir()} == {"file"}
