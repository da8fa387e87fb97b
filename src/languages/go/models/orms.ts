import type { ApiModel, LibraryCall, Models, Operand, SinkModel } from '../../../analysis/library/model.ts';
import { objectOf, receiverOf, remembered, valueAt } from '../../../analysis/library/operands.ts';
import { storedPassword } from '../../../analysis/library/settings/index.ts';
import { type SqlConvention, sqlSink } from '../../../analysis/library/sql.ts';
import { entriesOf } from '../../../analysis/solver/containers.ts';
import { ownMember } from '../../../analysis/solver/members.ts';
import { isStructured, SCALAR } from '../../../analysis/solver/values.ts';
import { massAssignment } from './binding.ts';
import { connection, transaction } from './databases.ts';
import { plain } from './language.ts';

const GORM = 'gorm.io/gorm';
const DB = `${GORM}.DB`;
const SQUIRREL = 'github.com/Masterminds/squirrel';
const BUN = 'github.com/uptrace/bun';
const XORM = 'xorm.io/xorm';
const BEEGO = 'github.com/beego/beego/client/orm';

/** These libraries take `?` whatever the driver, and look for it in strings too. */
const BINDS: SqlConvention = { placeholder: '?', binding: 'spread', inlines: true, variant: 'orm' };

/** An argument that is pasted into the query if it is text. Structs, maps and slices become parameters. */
function fragment(position: number, convention?: SqlConvention): ApiModel {
  const text = ({ args }: LibraryCall): Operand | undefined => {
    const operand = args[position];
    return operand && !operand.spread && !isStructured(operand.value) ? operand : undefined;
  };
  return { returns: 'receiver', sinks: [sqlSink(convention, text)] };
}

/** The fields of the record that is saved, unless a hook gets to change them first. */
function savedFields({ run, args }: LibraryCall): readonly Operand[] {
  const [record] = args.slice(-1);
  if (record?.value.kind !== 'thing' || record.value.role !== 'instance') return args;
  const { value: object, at } = record;
  const hasHook = ['BeforeSave', 'BeforeCreate', 'BeforeUpdate'].some((hook) => ownMember(run, object, hook));
  return hasHook ? [] : entriesOf(object).map(([, value]) => ({ value, at }));
}

const SAVES: SinkModel[] = [
  massAssignment((call) => remembered(receiverOf(call), 'columns') !== undefined),
  storedPassword(savedFields),
];

export const orms: Models = {
  [`${GORM}.Open`]: { returns: DB },
  'github.com/jinzhu/gorm': { like: GORM },
  'gorm.io/driver/{postgres,mysql,sqlserver}.Open': { sinks: [connection(0)] },
  [`${GORM}.Model.{ID,CreatedAt,UpdatedAt}`]: { scalar: true },
  [`${GORM}.Expr`]: { sinks: [sqlSink(BINDS)] },
  [`${GORM}/clause.*`]: { returns: `${GORM}/clause.Expr` },
  [`${GORM}/clause.Expr`]: { sinks: [sqlSink({}, ['SQL'])] },
  [`${DB}.*`]: { returns: 'receiver' },
  [`${DB}.Error`]: { source: 'error' },
  [`${DB}.RowsAffected`]: { scalar: true },
  [`${DB}.DB`]: { returns: 'database/sql.DB' },
  [`${DB}.{Row,Rows}`]: { returns: 'database/sql.Rows' },
  [`${DB}.{Transaction,Connection,Scopes}`]: {
    returns: 'receiver',
    evaluate: (call) => void transaction(DB).evaluate?.(call),
  },
  [`${DB}.{Raw,Exec,Where,Or,Not,Having,Joins}`]: fragment(0, BINDS),
  [`${DB}.{Order,Group,Table,Distinct,Pluck,Select}`]: fragment(0),
  // Text in the place of a primary key is read as a condition.
  [`${DB}.{First,Last,Take,Find,Delete,FirstOrCreate,FirstOrInit,Preload}`]: fragment(1, {
    ...BINDS,
    variant: 'inline',
  }),
  [`${DB}.{Select,Omit}`]: { evaluate: (call) => objectOf(call, DB, { columns: valueAt(call, 0) ?? SCALAR }) },
  [`${DB}.{Create,Save,Updates,UpdateColumns}`]: { returns: 'receiver', sinks: SAVES },

  [`${SQUIRREL}.{Select,Insert,Update,Delete}`]: { returns: `${SQUIRREL}.SelectBuilder`, sinks: [sqlSink()] },
  [`${SQUIRREL}.StatementBuilder`]: { type: `${SQUIRREL}.SelectBuilder` },
  [`${SQUIRREL}.{UpdateBuilder,DeleteBuilder,StatementBuilderType}`]: { like: `${SQUIRREL}.SelectBuilder` },
  [`${SQUIRREL}.{Eq,NotEq,Like,ILike,Gt,GtOrEq,Lt,LtOrEq,And,Or}`]: { evaluate: plain },
  [`${SQUIRREL}.Expr`]: { sinks: [sqlSink(BINDS)] },
  [`${SQUIRREL}.SelectBuilder.*`]: { returns: 'receiver' },
  [`${SQUIRREL}.SelectBuilder.ToSql`]: { passes: [] },
  [`${SQUIRREL}.SelectBuilder.{Where,Having,Join,LeftJoin,Suffix,Prefix}`]: fragment(0, BINDS),
  [`${SQUIRREL}.SelectBuilder.{From,OrderBy,GroupBy,Columns}`]: fragment(0),

  [`{${BUN}.NewDB,github.com/go-pg/pg.Connect}`]: { returns: `${BUN}.DB` },
  [`{${BUN}.{IDB,Tx,SelectQuery,UpdateQuery,DeleteQuery},github.com/go-pg/pg.{DB,Tx}}`]: { like: `${BUN}.DB` },
  [`${BUN}.DB.*`]: { returns: 'receiver' },
  [`${BUN}.DB.{Where,WhereOr,Having,Join,Set,NewRaw,Exec,{Order,Group,Column,Table}Expr}`]: fragment(0, BINDS),
  [`${BUN}.DB.{Query,QueryRow,Exec}Context`]: fragment(1, BINDS),

  [`${XORM}.NewEngine`]: { returns: `${XORM}.Engine`, sinks: [connection(1)] },
  [`${XORM}.Session`]: { like: `${XORM}.Engine` },
  'github.com/go-xorm/xorm': { like: XORM },
  [`${XORM}.Engine.*`]: { returns: 'receiver' },
  [`${XORM}.Engine.{SQL,Where,And,Or,Exec,Query,QueryString,QueryInterface}`]: fragment(0, BINDS),
  [`${XORM}.Engine.{OrderBy,GroupBy,Having,Select}`]: fragment(0),

  [`${BEEGO}.NewOrm`]: { returns: `${BEEGO}.Ormer` },
  [`${BEEGO}.Ormer.Raw`]: { sinks: [sqlSink(BINDS)] },
  'github.com/astaxie/beego/orm': { like: BEEGO },
};
