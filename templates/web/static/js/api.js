// Requests to the daemon, and what to tell people when one fails.

import { hasMessage, t } from "./words.js";

const PATIENCE_MS = 10_000;

// For these causes, the page's own words say too little unless the daemon names a reason.
const VAGUE = ["bad-input", "forbidden", "storage", "internal"];

class Refusal extends Error {
  /** `detail` is the daemon's own line, which is in English, and is kept only where it adds something. */
  constructor({ cause, reason, values, error }) {
    super(t([`refusal.${reason}`, `error.${cause}`, "error.other"].find(hasMessage), values));
    this.cause = cause;
    this.detail = !hasMessage(`refusal.${reason}`) && VAGUE.includes(cause) ? error : "";
  }
}

/** `body` is sent as JSON, or as it is when it is a file. Resolves to JSON or a File, or rejects with a Refusal. */
export async function request(method, path, body, patienceMs = PATIENCE_MS) {
  const patience = new AbortController();
  const timer = setTimeout(() => patience.abort(), patienceMs);
  let response, answer;
  try {
    response = await fetch(path, {
      method,
      cache: "no-store",
      signal: patience.signal,
      ...(method === "GET" ? {} : encoded(body ?? {})),
    });
    answer = await decoded(response);
  } catch {
    throw new Refusal({ cause: response?.status === 413 ? "too-large" : "unreachable" });
  } finally {
    clearTimeout(timer);
  }
  if (response.ok) return answer;
  if (response.status === 401 && location.pathname !== "/pair")
    location.assign(location.pathname === "/tv" ? "/pair?then=tv" : "/pair");
  throw new Refusal(answer);
}

async function decoded(response) {
  const name = response.headers.get("Content-Disposition")?.match(/filename="(.+)"/)?.[1];
  if (!name) return response.json();
  const content = await response.blob();
  return new File([content], name, { type: content.type });
}

function encoded(body) {
  if (body instanceof Blob) return { body, headers: { "Content-Type": body.type || "image/jpeg" } };
  return { body: JSON.stringify(body), headers: { "Content-Type": "application/json" } };
}
