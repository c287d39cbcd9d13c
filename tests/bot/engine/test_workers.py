"""Several `footnote serve` on one PostgreSQL."""

from standins.postgres import Postgres


def test_workers_finish_moved_runs_take_over_from_the_dead_and_outlast_the_database(stage):
    alone = stage.deploy("one").start()
    moved = stage.ask(hold=True)
    stage.wait_until_held(moved)
    alone.kill()

    with Postgres() as postgres:
        settings = {"database_url": postgres.new_database(), "takeover_seconds": 4, "concurrent_runs": 2}
        one, two = stage.deploy("one", **settings), stage.deploy("two", **settings)
        assert "1 are questions" in one.command("database", "move").stdout
        stage.release()
        for worker in (one, two):
            worker.start(wait=False)
        stage.slack.wait_for_connection(2)
        stage.assert_answered(moved)

        questions = [stage.ask(hold=True) for _ in range(4)]
        for question in questions:
            stage.wait_until_held(question)
        assert len(one.records.query("SELECT DISTINCT worker FROM runs WHERE status = 'running'")) == 2
        one.kill()
        stage.release()
        stage.assert_answered(*questions)
        assert two.metric("footnote_takeovers_total") >= 2
        assert [stage.web.searches_for(each.tower) for each in questions] == [3] * 4

        under_way = stage.ask(hold=True)
        stage.wait_until_held(under_way)
        postgres.stop()
        stage.release()
        stage.slack.wait_for(lambda: two.readiness()["database"] == "unreachable")
        late = stage.ask()
        postgres.start()
        stage.assert_answered(under_way, late)
        assert two.stop() == 0
