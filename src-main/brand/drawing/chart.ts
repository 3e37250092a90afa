import { BarChart, LineChart, PieChart } from 'echarts/charts';
import { GridComponent } from 'echarts/components';
import { type EChartsCoreOption, init, setPlatformAPI, use } from 'echarts/core';

import { SVGRenderer } from 'echarts/renderers';
import { emsOf } from '../document/text-width.ts';
import { type ChartData, chartData } from './chart-data.ts';
import type { Drawing, Label, Order } from './drawing.ts';
import { withLabelsApart } from './labels.ts';
import { seriesColours, textColourOn } from './series-colours.ts';

const TEXT_SIZE = 10.5;
const AXIS_ROOM = 50;

use([BarChart, LineChart, PieChart, GridComponent, SVGRenderer]);
const widthOf = (text: string): number => emsOf(text) * TEXT_SIZE * 0.92;
setPlatformAPI({ measureText: (text) => ({ width: widthOf(text) }) });

type Plan = { height: number; option: EChartsCoreOption };
type Point = { dataIndex: number };

const widest = (texts: string[]): number => Math.max(0, ...texts.map(widthOf));

function pie({ categories, series: [first] }: ChartData, { width, palette }: Order): Plan {
  const amounts = first?.amounts ?? [];
  const height = Math.max(Math.min(230, width * 0.55), categories.length * 24);
  const radius = Math.min(height / 2 - 24, width * 0.2);
  const series = {
    type: 'pie',
    radius: [radius * 0.58, radius],
    data: amounts.map((amount) => amount?.value),
    itemStyle: { borderColor: '#fff', borderWidth: 2 },
    labelLine: { length: 10, length2: 10, lineStyle: { color: palette.muted } },

    label: {
      color: palette.ink,
      fontSize: TEXT_SIZE,
      lineHeight: 13,
      overflow: 'break',
      formatter: ({ dataIndex }: Point) => `${categories[dataIndex]}\n${amounts[dataIndex]?.written}`,
    },
  };
  return { height, option: { series: [series] } };
}

function onAxes({ type, categories, series }: ChartData, { width, lang, palette }: Order, colours: string[]): Plan {
  const amounts = series.flatMap((one) => one.amounts).filter((amount) => amount !== undefined);
  const slot = (width - AXIS_ROOM) / categories.length;
  const abreast = type === 'bar' ? series.length : 1;
  const valueWidth = widest(amounts.map(({ written }) => written));
  // Bars lie on their side where their names or their numbers would not fit under and over them.
  const lies =
    type !== 'line' &&
    (widest(categories.flatMap((name) => name.split(' '))) > slot - 4 ||
      widest(categories) > slot * 2.4 ||
      (type === 'bar' && valueWidth > (slot * 0.86) / abreast));
  const height = lies ? 30 + categories.length * (14 + abreast * 15) : Math.round(Math.min(230, width * 0.46));
  const values = amounts.map(({ value }) => value);
  const reach =
    type === 'stacked'
      ? Math.max(
          ...categories.map((_, at) => series.reduce((sum, one) => sum + Math.abs(one.amounts[at]?.value ?? 0), 0)),
        )
      : Math.max(...values);
  const text = { color: palette.muted, fontSize: TEXT_SIZE };
  const { before = '', after = '' } = amounts.find(({ value }) => value) ?? {};
  const compact = new Intl.NumberFormat(lang, {
    notation: Math.max(...values.map(Math.abs)) >= 10_000 ? 'compact' : 'standard',
    maximumSignificantDigits: 6,
  });
  const valueAxis = {
    type: 'value',
    // Each bar has its own number, which a grid line would only run through.
    show: type !== 'bar',
    // A bar's length means nothing unless it starts at zero.
    scale: type === 'line',
    splitNumber: lies && width < 400 ? 2 : 4,
    splitLine: { lineStyle: { color: palette.line, width: 0.7 } },
    axisLabel: {
      ...text,
      hideOverlap: true,
      formatter: (value: number) => `${value < 0 ? '-' : ''}${before}${compact.format(Math.abs(value))}${after}`,
    },
  };
  const fitted = { interval: 0, overflow: 'break', lineHeight: 13, width: lies ? width * 0.34 : slot - 2 };
  const categoryAxis = {
    type: 'category',
    data: categories,
    inverse: lies,
    axisTick: { show: false },
    axisLine: { lineStyle: { color: palette.muted } },
    axisLabel: { ...text, color: palette.ink, ...((type !== 'line' || widest(categories) < slot - 4) && fitted) },
  };
  const labelsEveryPoint = series.length === 1 && valueWidth < slot - 4;
  const showsValue = (value: number, at: number): boolean => {
    if (type === 'stacked')
      return (
        (Math.abs(value) / reach) * (lies ? width * 0.5 : height - 60) > (lies ? valueWidth + 4 : 12) &&
        (lies || valueWidth < Math.min(64, slot * 0.7))
      );
    return type === 'bar' || labelsEveryPoint || at === categories.length - 1;
  };
  const positionOf = (value: number): string => {
    if (type === 'stacked') return 'inside';
    if (type === 'line') return labelsEveryPoint ? 'top' : 'right';
    return value < 0 ? (lies ? 'right' : 'bottom') : lies ? 'right' : 'top';
  };
  const drawn = series.map(({ amounts }, index) => ({
    type: type === 'line' ? 'line' : 'bar',
    stack: type === 'stacked' ? 'all' : undefined,
    barMaxWidth: 64,
    barGap: '8%',
    barCategoryGap: abreast > 1 ? '20%' : '30%',
    symbol: 'circle',
    symbolSize: categories.length > 30 ? 0.1 : 6,
    showAllSymbol: true,

    data: amounts.map(
      (amount, at) =>
        amount && {
          value: amount.value,
          label: {
            ...text,
            show: showsValue(amount.value, at),
            position: positionOf(amount.value),
            color: type === 'stacked' ? textColourOn(colours[index] ?? '', palette) : palette.ink,
            formatter: () => amount.written,
          },
        },
    ),
  }));
  const grid = {
    left: 2,
    top: lies ? 2 : 20,
    bottom: 2,
    right: lies || type === 'line' ? valueWidth + 8 : 2,
    outerBoundsMode: 'same',
    outerBoundsContain: 'axisLabel',
  };

  const [least, most] = [Math.min(0, ...values), Math.max(0, ...values)];
  // With room under a negative bar for its number.
  if (type === 'bar' && most > least)
    Object.assign(valueAxis, { min: least < 0 && !lies ? least - (most - least) * 0.12 : least, max: most });
  // Shares of a whole end at 100%, where the axis would run on to 120%.
  if (type === 'stacked' && least === 0 && Math.round(reach) === 100)
    Object.assign(valueAxis, { max: 100, interval: 25 });
  return {
    height,
    option: { grid, xAxis: lies ? valueAxis : categoryAxis, yAxis: lies ? categoryAxis : valueAxis, series: drawn },
  };
}

/** The numbers at the ends of lines are the only labels that start at their place. Lines may end close together. */
function spreadEndLabels(labels: Label[]): void {
  let floor = -Infinity;
  for (const label of labels.filter(({ anchor }) => anchor === 'start').sort((a, b) => a.y - b.y)) {
    label.y = Math.max(label.y, floor);
    floor = label.y + TEXT_SIZE + 1;
  }
}

export function drawChart(order: Order): Drawing {
  const data = chartData(order.source, order.lang);
  const colours = seriesColours(order.palette);
  const { height, option } = data.type === 'pie' ? pie(data, order) : onAxes(data, order, colours);
  const chart = init(null, null, { renderer: 'svg', ssr: true, width: order.width, height });
  try {
    chart.setOption({ animation: false, color: colours, ...option });
    const legend =
      data.series.length > 1 ? data.series.map(({ name }, index) => ({ name, colour: colours[index] ?? '' })) : [];
    const title = data.title || (data.series.length === 1 ? data.series[0]?.name : undefined);
    const drawing = withLabelsApart(chart.renderToSVGString(), order.width, height);
    if (data.type === 'line') spreadEndLabels(drawing.labels);
    return { ...drawing, title, note: data.note, legend };
  } finally {
    chart.dispose();
  }
}
