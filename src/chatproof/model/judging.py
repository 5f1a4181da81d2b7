"""A language model as judge: its configuration, and the criteria that a probe gives it."""

from chatproof.model.fields import Section, Text

Criteria = dict[Text, Text]


class JudgeSettings(Section):
    model: Text
