"""Page objects of the site under test. Begin with demo_chat.py."""
