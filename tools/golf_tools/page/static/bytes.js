"use strict";
// A program travels as a string with one character for each byte. The editor shows it as text,
// with a picture for each byte that cannot be seen, and gives back exactly the same bytes.

const CONTROL_PICTURES = 0x2400, DELETE_PICTURE = 0x2421, BRAILLE = 0x2800;

const toArray = bytes => Uint8Array.from(bytes, letter => letter.charCodeAt(0));
const toUtf8 = text => Array.from(new TextEncoder().encode(text), byte => String.fromCharCode(byte)).join("");

function fromUtf8(bytes) {
  try {
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(toArray(bytes));
  } catch {
    return null;
  }
}

function pictureOf(byte) {
  if (byte === 127) return String.fromCharCode(DELETE_PICTURE);
  return String.fromCharCode((byte < 32 ? CONTROL_PICTURES : BRAILLE) + byte);
}

function byteOf(letter) {
  const code = letter.codePointAt(0);
  if (code === DELETE_PICTURE) return 127;
  if (code >= CONTROL_PICTURES && code < CONTROL_PICTURES + 32) return code - CONTROL_PICTURES;
  return code >= BRAILLE + 128 && code < BRAILLE + 256 ? code - BRAILLE : null;
}

// A file that is not UTF-8 is read as Latin-1.
function shownText(bytes) {
  const text = fromUtf8(bytes);
  return Array.from(text ?? bytes, letter => {
    const isUnseen = /[\0-\x08\x0b-\x1f\x7f-\xa0\xad\u200b-\u200f\u2028\u2029\ufeff]/.test(letter);
    if (!isUnseen && byteOf(letter) === null) return letter;
    return Array.from(toArray(text === null ? letter : toUtf8(letter)), pictureOf).join("");
  }).join("");
}

function bytesOf(text, isLatin) {
  return Array.from(text, letter => {
    if (byteOf(letter) !== null) return String.fromCharCode(byteOf(letter));
    return isLatin && letter.codePointAt(0) < 256 ? letter : toUtf8(letter);
  }).join("");
}

// Whether it would come through the clipboard unharmed.
const isPlainText = bytes => fromUtf8(bytes) !== null && !/[\0\r]/.test(bytes);

