// scripts.py puts these values in front of the scripts.
declare const LIMITS: Record<"characters" | "elements" | "markup" | "response" | "opening", number>;
declare const PATTERNS: Record<"speaker" | "trailingCursor", string>;
declare const BATCHES: Record<"pauseMs" | "longestMs", number>;
