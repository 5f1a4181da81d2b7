// scripts.py puts it in front of the scripts.
export type Limit = "characters" | "elements" | "markup" | "response" | "opening";

declare global {
  const LIMITS: Record<Limit, number>;
}
