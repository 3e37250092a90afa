const LEAST_ROWS = 3;
const PARTS =
  /^((?:<p class="lead-in table-caption".*?<\/p>)?<div class="good-start"><\/div>)(<table .*?<tbody>)(.*)<\/tbody><\/table>$/s;

/** A table's block as two, each with the header, of which the first is as long as `fits` allows. */
export async function partedTable(
  block: string,
  fits: (html: string) => Promise<boolean>,
): Promise<[string, string] | undefined> {
  const [, caption, opening, body = ''] = PARTS.exec(block) ?? [];
  if (!opening || /<table|rowspan="(?!1")/.test(body)) return undefined;
  const rows = body.split(/(?=<tr>)/);
  const tableOf = (from: number, to?: number): string => `${opening}${rows.slice(from, to).join('')}</tbody></table>`;
  let [fitting, tooMany] = [LEAST_ROWS - 1, rows.length - LEAST_ROWS + 1];
  while (tooMany - fitting > 1) {
    const tried = Math.floor((fitting + tooMany) / 2);
    if (await fits(caption + tableOf(0, tried))) fitting = tried;
    else tooMany = tried;
  }
  return fitting < LEAST_ROWS ? undefined : [caption + tableOf(0, fitting), tableOf(fitting)];
}
