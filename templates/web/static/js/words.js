// The message catalogue that came with the page, and numbers in the reader's own style.

const messages = JSON.parse(document.getElementById("messages").textContent);
const language = document.documentElement.lang;
// Mexico and Spain both read "es" and write decimals differently.
export const locale = navigator.languages.find((tag) => tag.split("-")[0] === language) ?? language;

export const hasMessage = (key) => key in messages;

export function t(key, values = {}) {
  if (!hasMessage(key)) console.error(`There is no message called ${key}`);
  return (messages[key] ?? key).replace(/\{(\w+)\}/g, (whole, name) => values[name] ?? whole);
}

export function decimal(value, digits, options = {}) {
  const style = { minimumFractionDigits: digits, maximumFractionDigits: digits, ...options };
  return value.toLocaleString(locale, style).replace("-", "−");
}

export const signed = (value, digits = 0) => decimal(value, digits, { signDisplay: "exceptZero" });
export const percent = (share, digits = 0) => decimal(share, digits, { style: "percent" });
