import { LRUCache } from 'lru-cache';
import { memoize } from '../../../common/memoize.ts';

const FIELDS = ['year', 'month', 'day', 'hour', 'minute'] as const;

type Field = (typeof FIELDS)[number];
type Fields = Partial<Record<Field, number>>;

/** A date, or a part of one, found in a search. */
export interface WrittenDate {
  text: string;
  /** Whether a wall-clock time in ISO 8601 falls in it. */
  covers(takenAt: string): boolean;
}

/** One way to write a date. `read` gives null for a day that no calendar has. */
interface Form {
  pattern: RegExp;
  read(groups: Record<string, string | undefined>): WrittenDate['covers'] | null;
}

const MONTHS = ['long', 'short', 'numeric'] as const;
const STYLES: Intl.DateTimeFormatOptions[] = [
  { dateStyle: 'medium', timeStyle: 'short' },
  { dateStyle: 'medium' },
  ...MONTHS.flatMap((month): Intl.DateTimeFormatOptions[] => [
    { year: 'numeric', month, day: 'numeric' },
    { year: 'numeric', month },
    { month, day: 'numeric' },
    { month },
  ]),
  { year: 'numeric' },
];

/** Between them they fall in every month and at every hour. */
const SAMPLES = Array.from({ length: 24 }, (_, n) => new Date(Date.UTC(2024, 0, 1 + 16 * n, n)));
const LARGEST = { month: 13, day: 31, hour: 23, minute: 59 };
const YEARS = { before: 124, after: 75 };
const SEPARATOR = String.raw`[\s,./:\-،]`;
const GAP = `${SEPARATOR}{0,3}`;

const ISO: Form = {
  pattern: phrase(String.raw`(?<start>(?:19|20)\d\d(?:-\d\d(?:-\d\d(?:[t ]\d\d:\d\d(?::\d\d)?)?)?)?)`),
  read:
    ({ start = '' }) =>
    (takenAt) =>
      takenAt.startsWith(start.replace(/[t ]/, 'T')),
};

const formsByLocale = new LRUCache<string, Form[]>({ max: 8, memoMethod: formsOf });

/**
 * Takes the dates out of a search, the longest first. They may be written as in `locale`, in ISO 8601 or in
 * English, and one that several of these can read, as 03/04/2023, is read in that order.
 */
export function takeDates(search: string, locale = 'en-US'): { dates: WrittenDate[]; rest: string } {
  const dates: WrittenDate[] = [];
  let rest = normal(search);
  if (rest === '') return { dates, rest };
  const forms = [
    ...formsByLocale.memo(locale),
    ISO,
    ...['en-US', 'en-GB'].flatMap((each) => formsByLocale.memo(each)),
  ];
  for (;;) {
    const [longest] = forms
      .flatMap((form) => readingsOf(form, withLatinDigits(rest, locale)))
      .sort((a, b) => b.text.length - a.text.length);
    if (!longest) return { dates, rest };
    const { text, covers, index } = longest;
    dates.push({ text: rest.slice(index, index + text.length), covers });
    // No date reaches across the gap that this leaves.
    rest = `${rest.slice(0, index)}    ${rest.slice(index + text.length)}`;
  }
}

function readingsOf({ pattern, read }: Form, search: string): (WrittenDate & { index: number })[] {
  return [...search.matchAll(pattern)].flatMap(({ 0: text, index, groups = {} }) => {
    // Bare numbers, as in "Day 1 2015", are no date unless they are a year.
    const covers = /^[\d\s,]+$/.test(text) && !/^\d{4},?$/.test(text) ? null : read(groups);
    return covers ? [{ text, covers, index }] : [];
  });
}

/** The forms are learnt from what `Intl` writes, which is what the window shows. */
function formsOf(locale: string): Form[] {
  const fieldsOf = calendarOf(locale);
  const samples = SAMPLES.map((date) => ({ date, fields: fieldsOf(date.toISOString()) }));
  const thisYear = samples[0]?.fields.year ?? 0;
  const isPossible = (field: Field, value: number): boolean =>
    field === 'year'
      ? value >= thisYear - YEARS.before && value <= thisYear + YEARS.after
      : value <= LARGEST[field];

  return STYLES.map((style) => {
    const format = new Intl.DateTimeFormat(locale, { ...style, timeZone: 'UTC' });
    const written = samples.map(({ date, fields }) => ({
      ...fields,
      parts: format
        .formatToParts(date)
        .map(({ type, value }) => ({ type, text: withLatinDigits(normal(value), locale) })),
    }));
    const byName = (type: string): Map<string, Fields[]> =>
      Map.groupBy(written, ({ parts }) => bare(parts.find((part) => part.type === type)?.text ?? ''));
    const [months, periods] = [byName('month'), byName('dayPeriod')];
    const oneOf = (names: Map<string, unknown>): string =>
      [...names.keys()].map((name) => [...name].map(escaped).join(GAP)).join('|');

    const pieces = (written[0]?.parts ?? []).flatMap(({ type, text }) => {
      if (type === 'dayPeriod') return `(?<period>${oneOf(periods)})`;
      if (type === 'month' && !/^\d+$/.test(text)) return `(?<monthName>${oneOf(months)})`;
      if (FIELDS.some((field) => field === type))
        return String.raw`(?<!\d)(?<${type}>\d{${type === 'year' ? 4 : '1,2'}})(?!\d)`;
      return (text.match(/[\p{L}\p{M}]+/gu) ?? []).map((word) => `(?:${word})?`);
    });

    function read(groups: Parameters<Form['read']>[0]): ReturnType<Form['read']> {
      const wanted = FIELDS.flatMap((field) =>
        groups[field] ? [[field, Number(groups[field])] as const] : [],
      );
      if (!wanted.every(([field, value]) => isPossible(field, value))) return null;
      const month = groups.monthName && months.get(bare(groups.monthName))?.[0]?.month;
      if (month) wanted.push(['month', month]);
      const hours = groups.period && periods.get(bare(groups.period))?.map(({ hour }) => hour);
      return (takenAt) => {
        const taken = fieldsOf(takenAt);
        return wanted.every(([field, value]) =>
          field === 'hour' && hours
            ? hours.includes(taken.hour) && Number(taken.hour) % 12 === value % 12
            : taken[field] === value,
        );
      };
    }
    return { pattern: phrase(pieces.join(GAP)), read };
  });
}

/** Reads a wall-clock time in the locale's calendar, which in Thailand or Iran is not the Gregorian. */
function calendarOf(locale: string): (time: string) => Fields {
  const { calendar } = new Intl.DateTimeFormat(locale).resolvedOptions();
  const format = new Intl.DateTimeFormat('en', { calendar, timeZone: 'UTC' });
  const dayOf = memoize((day: string): Fields => {
    const date = new Date(day);
    const parts = Number.isNaN(date.getTime()) ? [] : format.formatToParts(date);
    return Object.fromEntries(parts.map(({ type, value }) => [type, Number(value)]));
  });
  return (time) => {
    const { year, month, day } = dayOf(time.slice(0, 10));
    return { year, month, day, hour: Number(time.slice(11, 13)), minute: Number(time.slice(14, 16)) };
  };
}

const digitsByLocale = new LRUCache<string, string[]>({
  max: 8,
  memoMethod: (locale) =>
    [...new Intl.NumberFormat(locale, { useGrouping: false }).format(9876543210)].reverse(),
});

function withLatinDigits(text: string, locale: string): string {
  const digits = digitsByLocale.memo(locale);
  return text.replace(/\p{Nd}/gu, (digit) =>
    digits.includes(digit) ? String(digits.indexOf(digit)) : digit,
  );
}

/** Without case, accents or marks of direction. Other marks stay, since in Thai they tell January from March. */
function normal(text: string): string {
  return text
    .normalize('NFD')
    .replace(/[\u0300-\u036f]|\p{Cf}/gu, '')
    .replace(/\s+/g, ' ')
    .toLowerCase();
}

/** A name without its spaces and stops, which people leave out. */
function bare(name: string): string {
  return name.replace(new RegExp(SEPARATOR, 'g'), '');
}

function escaped(character: string): string {
  return `\\u{${character.codePointAt(0)?.toString(16)}}`;
}

/** Whole words only, with any stop or comma after them. */
function phrase(source: string): RegExp {
  return new RegExp(String.raw`(?<!\S)(?!${SEPARATOR})${source}[.,]?(?<=\S)(?!\S)`, 'gu');
}
