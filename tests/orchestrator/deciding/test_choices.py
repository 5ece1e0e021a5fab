from hypothesis import given
from hypothesis import strategies as st

from firstline.v1.retriever_pb2 import Passage
from firstline_orchestrator.deciding import choices
from firstline_orchestrator.deciding.choices import choices_among, shared
from firstline_orchestrator.deciding.wording import label_of


def passage(article, heading, length=100):
    return Passage(corpus=1, document_id=article, title=article, breadcrumb=[heading], text="x" * length)


def names(found):
    return [[f"{each.document_id}{each.breadcrumb[0]}" for each in choice] for choice in found]


def test_an_articles_sections_share_a_place_and_leave_the_others_to_other_articles():
    ranked = [passage(*name) for name in ("a1", "a2", "b1", "a3", "c1", "d1", "b2")]
    assert names(choices_among(ranked)) == [["a1", "a2", "a3"], ["b1", "b2"], ["c1"]]


def test_a_section_that_does_not_fit_beside_the_best_gets_a_place_of_its_own():
    ranked = [passage("a", "1", 2000), passage("a", "2", 2000), passage("a", "3"), passage("b", "1")]
    assert names(choices_among(ranked)) == [["a1", "a3"], ["a2"], ["b1"]]


def test_places_that_no_other_article_needs_go_to_single_sections():
    assert names(choices_among(passage("a", heading) for heading in "123")) == [["a1"], ["a2"], ["a3"]]
    assert names(choices_among(passage(*name) for name in ("a1", "a2", "a3", "b1"))) == [["a1", "a3"], ["a2"], ["b1"]]


def test_each_of_several_questions_keeps_its_best_choice():
    first, second = (choices_among(passage(name, "1") for name in articles) for articles in ("abc", "da"))
    assert names(shared([first, [], second])) == [["a1"], ["d1"], ["b1"]]


@given(st.lists(st.builds(passage, st.sampled_from("abcde"), st.sampled_from("123456"), st.integers(1, 3000))))
def test_choices_are_bounded_and_lose_none_of_the_best_three(ranked):
    found = choices_among(ranked)
    labels = [label_of(each) for choice in found for each in choice]
    assert len(found) <= choices.MOST_CHOICES and len(labels) == len(set(labels))
    assert set(list(dict.fromkeys(map(label_of, ranked)))[:3]) <= set(labels)
    for choice in found:
        assert len({each.document_id for each in choice}) == 1 and len(choice) <= choices.MOST_SECTIONS
        assert len(choice) == 1 or sum(len(each.text) for each in choice) <= choices.MOST_CHARACTERS
