"""Goes through an import's pages as a person would."""

from django.core.files.uploadedfile import SimpleUploadedFile


class Import:
    def __init__(self, client, url, data, name="表.xlsx"):
        self.client = client
        response = client.post(url, {"file": SimpleUploadedFile(name, data)})
        assert response.status_code == 302, response.context and response.context.get("error")
        self.url = response.url
        self.reload()

    def reload(self):
        self.page = self.client.get(self.url, follow=True)

    def post(self, data, path=""):
        self.page = self.client.post(self.url + path, data, follow=True)
        return self

    @property
    def plan(self):
        return self.page.context["plan"]

    @property
    def text(self):
        return self.page.content.decode()

    @property
    def counts(self):
        return {state.value: count for state, count in self.plan.counts().items()}

    @property
    def asked(self):
        return [question.text for question in self.page.context["waiting"]]

    def answer(self, words, answer):
        """Answer the questions, or set the option, whose text holds these words."""
        keys = [each.key for each in (*self.plan.questions.values(), *self.plan.options.values()) if words in each.text]
        assert keys, self.asked
        return self.post({"shown": keys} | dict.fromkeys(keys, str(answer)))

    def apply(self):
        """Confirm the preview as last shown, and return the message that follows."""
        self.post({"apply": self.plan.fingerprint()})
        return " ".join(map(str, self.page.context["messages"]))
