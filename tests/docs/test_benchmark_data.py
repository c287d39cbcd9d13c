"""The converter that docs/benchmarks.md offers, on made-up samples in the formats of the public sets."""

import gzip
import json
import subprocess
import sys

from tests.docs.pages import ROOT


def lines(*rows):
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)


def benchmark(name, *arguments):
    command = [sys.executable, "-m", f"benchmarks.{name}", *arguments]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)


def convert(tmp_path, name, files):
    """The rows of each file that is written."""
    for path, content in files.items():
        (tmp_path / "clone" / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "clone" / path).write_bytes(content.encode() if isinstance(content, str) else content)
    result = benchmark("prepare_data", name, tmp_path / "clone", tmp_path / "set")
    assert result.returncode == 0, result.stderr
    return {
        path.name: list(
            map(json.loads, (gzip.decompress if path.suffix == ".gz" else bytes)(path.read_bytes()).splitlines())
        )
        for path in (tmp_path / "set").iterdir()
    }


def score(tmp_path, kind, *output):
    (tmp_path / "out.jsonl").write_text(lines(*output), encoding="utf-8")
    return json.loads(benchmark("score", kind, tmp_path / "set", tmp_path / "out.jsonl").stdout)


def test_news(tmp_path):
    def quiz(number, question, right):
        asked = {"question_id": f"20230203_{number}", "question_date": "2023/02/02", "question_sentence": question}
        return asked | {"choices": ["Leeds", "York", right, "Hull"], "answer": ["2"]}

    def found(number, *results):
        return {"question_id": f"20230203_{number}", "search_time": "2023/02/04/11:55", "search_result": results}

    text = "The new bridge opened in Port Ansel, opposite Skerry."
    page = {
        "url": "https://daily.example/a",
        "title": "Bridge",
        "text": text,
        "authors": [],
        "publish_date": "2023/02/01",
    }
    quizzes = lines(
        quiz(0, "Where did a bridge open?", "“Port Ansel”"),
        quiz(1, "Where did a tunnel open?", "Harlow"),
        quiz(2, "Which of these has a bridge?", "Port Ansel"),
        quiz(3, "Where did a ferry sink?", "Skerry"),
    )
    searches = lines(found(0, page, {"url": "https://daily.example/unread"}), found(1), found(2, page), found(3))
    written = convert(
        tmp_path, "news", {"past/2023/20230203_qa.jsonl": quizzes, "past/2023/20230203_gcs.jsonl": searches}
    )
    assert {row["id"]: (row["gold"], row["as_of"], row["answerable"]) for row in written["questions.jsonl"]} == {
        "20230203_0": (["Port Ansel"], "2023-02-04", True),
        "20230203_1": (["Harlow"], "2023-02-04", False),
    }
    (saved,) = written["web.jsonl.gz"]
    assert (saved["url"], saved["published"]) == ("http://daily.example/a", "2023-02-01")
    report = {"id": "20230203_0", "status": "answered", "short_answer": "Port Ansel", "confidence": "high"}
    scores = score(
        tmp_path, "answers", report | {"evidence": [{"url": saved["url"], "quote": text}], "usage": {"seconds": 1}}
    )
    assert scores["accuracy"] == scores["quotes_verbatim"] == 1


def test_chinese_questions(tmp_path):
    passages = {"positive": ["大桥于1998年通车。"], "negative": ["渡轮已经停运。"]}
    answers = ["1998年", ["1998年"], [["1998年", "九八年"]], ["甲", "乙"]]
    rows = [{"id": n, "query": f"大桥何时通车{n}", "answer": answer} | passages for n, answer in enumerate(answers)]
    written = convert(tmp_path, "zh", {"data/zh_refine.json": lines(*rows)})
    golds = {row["id"]: row["gold"] for row in written["questions.jsonl"]}
    assert golds == {"zh0": ["1998年"], "zh1": ["1998年"], "zh2": ["1998年", "九八年"]}
    assert len({page["url"] for page in written["web.jsonl.gz"]}) == 2


def test_claims(tmp_path):
    stances = ["completely-support", "partially-support", "refute", "irrelevant"]
    rows = lines(*({"claim": "It is long.", "evidence": "It is 840 m long.", "stance": stance} for stance in stances))
    written = convert(tmp_path, "claims", {"subtasks/subtask3_claim_evidence_stance.jsonl": rows})
    golds = {row["id"]: row["gold"] for row in written["claims.jsonl"]}
    assert golds == {"0": "supported", "1": "partial", "2": "refuted", "3": "unrelated"}


def test_pages(tmp_path):
    label = {
        "url": "https://daily.example/a",
        "_internal": {"page_type": {"primary": "article"}},
        "ground_truth": {"publish_date": "2025-09-04", "main_content": "The bridge opened."},
    }
    html = gzip.compress(b"<p>The bridge opened.</p>")
    convert(tmp_path, "pages", {"dev/ground-truth/0001.json": json.dumps(label), "dev/html/0001.html.gz": html})
    scores = score(
        tmp_path, "pages", {"url": "http://daily.example/a", "text": "The bridge opened.", "published": "2025-09-04"}
    )
    assert scores["f1_by_kind"] == {"article": 1} and scores["date_accuracy"] == 1


def test_chinese_pages(tmp_path):
    labels = {
        "a": {"url": "https://a.example/", "content": "大桥通车了"},
        "b": {"url": "https://b.example/", "content": "Hi"},
    }
    files = {"benchmark/data/forum/base.json": json.dumps(labels), "benchmark/data/forum/htmls/a.html": "<p>大桥通车了"}
    (page,) = convert(tmp_path, "zh-pages", files)["web.jsonl.gz"]
    assert (page["kind"], page["html"], page["gold_text"]) == ("zh-forum", "<p>大桥通车了", "大桥通车了")


def test_a_wrong_folder_is_named(tmp_path):
    result = benchmark("prepare_data", "news", tmp_path, tmp_path / "set")
    assert result.returncode == 2 and f"Is {tmp_path} a clone" in result.stderr
