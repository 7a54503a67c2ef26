/** What the forecasting sites have in common. */

/**
 * Whether an English title asks one yes-or-no question, for pages that do not give the question's type.
 * @param {string | null | undefined} title
 */
export const asksYesOrNo = (title) =>
  /(^|[,:\]] )(will|is|are|does|did|has|have|can|was)\b/i.test(title ?? "") &&
  !/\b(what|when|which|who|how|the following|these)\b/i.test(title ?? "");

/**
 * @param {unknown[]} answers
 * @returns {{options: string[] | null} | null} Null unless they are names to choose between.
 */
export function choiceOf(answers) {
  const options = answers.filter((answer) => typeof answer === "string").filter(Boolean);
  if (!options.length || options.length < answers.length) return null;
  return options.length === 1 || options.every((option) => /^(yes|no)$/i.test(option))
    ? { options: null }
    : { options };
}
