export { type Drill, type DrillOptions, drill } from './drill.ts';
export { drillFindings, drillSummary, renderDrills } from './findings.ts';
