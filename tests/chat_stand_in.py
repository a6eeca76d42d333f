"""Replies of a chat-completions server, for `tests.stand_ins.serving`."""

import json


def completion(content, finish="stop", **message):
    choice = {"message": {"role": "assistant", "content": content, **message}, "finish_reason": finish}
    return {"choices": [choice], "usage": {"prompt_tokens": 100, "completion_tokens": 10}}


def mentions(*entries):
    return json.dumps({"mentions": [dict(zip(("words", "name", "type"), each, strict=False)) for each in entries]})


def record_of(request):
    return json.loads(json.loads(request.body)["messages"][-1]["content"])


def texts_of(request):
    return [speech["text"] for speech in record_of(request)["speeches"]]
