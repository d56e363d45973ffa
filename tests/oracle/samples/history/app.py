from conversation import Conversation

CONVERSATION = Conversation()


def ask(question):
    return CONVERSATION.reply(question)
