import pytest

from kcoref.corpora import document_from_record
from kcoref.document import Person
from kcoref.errors import InputError
from kcoref.io.name_list import people_from

PEOPLE = (
    Person("Maria Lopez", ("he",), ("Mari", "the coach")),
    Person("Zoë", ("she", "they")),
)


def read(tmp_path, content):
    path = tmp_path / "names.csv"
    path.write_bytes(content.encode())
    return people_from(path)


@pytest.mark.parametrize(
    "content",
    [
        "name,pronouns,aliases\nMaria Lopez,he/him,Mari; the coach\nZoë,she/they,\n",
        "name, pronouns, aliases\n\nMaria  Lopez, he, Mari, the coach\nZoë, she or they",
        "\ufeffName;Pronouns;Alias\r\n"
        'Maria Lopez;He/Him/His;"Mari, the coach"\r\n;;\r\nZoë;(she/they);',
        "Our team\n\nALIASES\tDesk\tName\tPronoun\n"
        "Mari|the coach\t4\tMaria Lopez\the\n\t5\tZoë\tshe, they",
        "name,pronouns,alias 1,alias 2\n"
        "Maria Lopez,he,Mari,the coach\nZoë,her/them\nZoë,her/them\n",
    ],
)
def test_typed_and_saved_files_read_alike(tmp_path, content):
    assert read(tmp_path, content) == PEOPLE


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "names.csv: expected the header"),
        ("Ann,she/her\n", "line 1: expected the header"),
        ("name,pronouns,nicknames\nAnn,she,Annie", "line 1: expected the header"),
        ("name,pronouns\nAnn,she\nBo,hee\n", "line 3: unknown pronoun 'hee' for 'Bo'"),
        ("name,pronouns\nAnn,she,Annie\n", "line 2: more cells"),
        ("name,pronouns,aliases\nAnn,she,her\n", "line 2: 'her' is a pronoun"),
        ("name,pronouns,aliases\nAnn,she,Doc\nBo,he,doc\n", "line 3: 'doc' is already listed"),
        ("```\nname,pronouns\nAnn,she\n```\n", "line 4: '```' is no name"),
        ("name,pronouns\nAnn\0,she\n", "line 2: .* is no name"),
        ("name,pronouns\n,she\n", "line 2: an entry has no name"),
        ('name,pronouns\n"Ann,she\nBo,he\n', "not valid CSV"),
    ],
)
def test_a_faulty_file_is_refused_with_its_line(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, content)


def test_an_input_line_lists_its_own_names():
    names = [
        {"name": "Maria Lopez", "pronouns": "he", "aliases": ["Mari", "the coach"]},
        {"name": "Zoë", "pronouns": ["she", "they"], "aliases": None},
    ]
    assert document_from_record({"text": "", "names": names}).names == PEOPLE


@pytest.mark.parametrize(
    "names", ["names.csv", ["Ann"], [{"name": 1}], [{"name": "Ann", "pronoun": "she"}], {}]
)
def test_an_input_line_takes_only_entries(names):
    with pytest.raises(InputError):
        document_from_record({"text": "", "names": names})
