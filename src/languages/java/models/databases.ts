import { SQL } from '../../../analysis/hazards.ts';
import { fixedByHand, type LibraryCall, type Models, type SinkModel } from '../../../analysis/library/model.ts';
import { objectOf, receiverOf, remembered, stringAt, valueAt } from '../../../analysis/library/operands.ts';
import { passwordInQuery, secretArgument } from '../../../analysis/library/settings/index.ts';
import { type SqlConvention, sqlSink, sqlSinkByText } from '../../../analysis/library/sql.ts';
import { bindsParameter, fetchedColumn, runsStatement } from '../../../analysis/library/stored/rows.ts';
import { entriesOf, stored } from '../../../analysis/solver/containers.ts';
import { hasRole, type Value } from '../../../analysis/solver/values.ts';
import { dialectOf } from './dependencies.ts';

const CONNECTION = 'java.sql.Connection';
const STATEMENT = 'java.sql.Statement';
const PREPARED = 'java.sql.PreparedStatement';
const JDBC = 'org.springframework.jdbc.core';
const WRAPPER = 'com.baomidou.mybatisplus.core.conditions.AbstractWrapper';
const READ_AGAIN = 'MyBatis looks for placeholders in this text, so escaping its quotes is not enough.';
const TEMPLATE = `${JDBC}.JdbcTemplate`;
const NAMED = `${JDBC}.namedparam.NamedParameterJdbcTemplate`;
const ENTITY_MANAGER = 'javax.persistence.EntityManager';
const SESSION = 'org.hibernate.Session';
const DIALECTS = [undefined, 'mysql', 'postgres', 'standard'] as const;
const RUNS_QUERY = '{query,queryFor{Object,List,Map,RowSet,Stream,Int,Long},update}';

const STORES_PASSWORD = passwordInQuery((call) => valueAt(call, 0));

/** The first argument can also be a callback or a criteria object. */
function querySink(convention: SqlConvention = {}): SinkModel[] {
  const isText = (value: Value | undefined) => !hasRole(value, 'function') && !hasRole(value, 'instance');
  return DIALECTS.map((dialect) => ({
    ...sqlSink(dialect ? { ...convention, dialect } : convention),
    when: (call) => dialectOf(call.run.program) === dialect && isText(valueAt(call, 0)),
  }));
}

/** A batch can be several statements, each an argument. */
const LATER_STATEMENTS = [1, 2, 3, 4, 5, 6, 7].flatMap((position) =>
  DIALECTS.map((dialect) => ({
    ...sqlSink(dialect ? { dialect } : {}, [position]),
    when: (call: LibraryCall) => dialectOf(call.run.program) === dialect && valueAt(call, position)?.kind === 'text',
  })),
);

const JPQL = querySink({ placeholder: ':name', binding: 'statement', variant: 'jpql' });
const NATIVE = querySink({ placeholder: ':name', binding: 'statement', variant: 'native' });
const JSON_QUERY: SinkModel = { weakness: 'nosql-injection', at: [0], hazards: SQL };

const PRIVILEGE = /^(?:roles?|(?:is)?admin|authorities|permissions|privileges|balance|credits?|verified|approved)_?$/i;

/** An entity that was filled from the request is stored with a field that the program has not set itself. */
const SAVES_BOUND_ENTITY: SinkModel = {
  weakness: 'mass-assignment',
  at: [0],
  when(call) {
    const entity = valueAt(call, 0);
    const [blank] = hasRole(entity, 'instance') && entity.taint ? (entity.parents ?? []) : [];
    if (!hasRole(entity, 'instance') || !hasRole(blank, 'instance')) return false;
    return entriesOf(blank).some(([name]) => PRIVILEGE.test(name) && !stored(entity, name));
  },
};

export const databases: Models = {
  'java.sql.DriverManager.getConnection': { returns: CONNECTION, sinks: [secretArgument('hardcoded-password', [2])] },
  'javax.sql.DataSource.getConnection': { returns: CONNECTION, sinks: [secretArgument('hardcoded-password', [1])] },
  '{com.zaxxer.hikari.Hikari{DataSource,Config},org.springframework.jdbc.datasource.DriverManagerDataSource,org.apache.commons.{dbcp,dbcp2}.BasicDataSource}':
    { like: 'javax.sql.DataSource' },
  'javax.sql.DataSource.setPassword': { sinks: [secretArgument('hardcoded-password', [0])] },
  [`{${CONNECTION},*}.createStatement`]: { returns: STATEMENT },
  [`{${CONNECTION},*}.{prepareStatement,prepareCall}`]: {
    evaluate: (call) => objectOf(call, PREPARED, { query: valueAt(call, 0) }),
    sinks: querySink({ placeholder: '?', binding: 'statement', variant: 'prepared' }),
  },
  [`${STATEMENT}.{execute,executeQuery,executeUpdate,executeLargeUpdate}`]: {
    sinks: [...querySink({ placeholder: '?', binding: 'statement', variant: 'plain' }), STORES_PASSWORD],
  },
  [`${STATEMENT}.addBatch`]: {
    sinks: [
      ...querySink({ placeholder: '?', binding: 'statement', variant: 'plain' }),
      { weakness: 'sql-injection', safe: true, when: ({ args }) => args.length === 0 },
    ],
  },
  [PREPARED]: { like: STATEMENT },
  // With no query of its own, it runs the one that was judged where it was prepared.
  [`${STATEMENT}.execute{,Query,Update,LargeUpdate}`]: {
    sinks: [{ weakness: 'sql-injection', safe: true, when: ({ args }) => args.length === 0 }],
  },
  [`${PREPARED}.{setString,setObject}`]: {
    sinks: [passwordInQuery((call) => remembered(receiverOf(call), 'query'))],
    evaluate: bindsParameter,
  },
  'java.sql.CallableStatement': { like: PREPARED },

  [`${TEMPLATE}.{${RUNS_QUERY},execute}`]: {
    sinks: [...querySink({ placeholder: '?', binding: 'spread', variant: 'template' }), STORES_PASSWORD],
  },
  [`${TEMPLATE}.batchUpdate`]: { sinks: [...querySink(), ...LATER_STATEMENTS] },
  [`${JDBC}.JdbcOperations`]: { like: TEMPLATE },
  [`{${JDBC}.support.JdbcDaoSupport,${NAMED}}.getJdbc{Template,Operations}`]: { returns: TEMPLATE },
  [`${NAMED}.{${RUNS_QUERY},execute,batchUpdate}`]: {
    sinks: querySink({ placeholder: ':name', binding: 'map', variant: 'named' }),
  },
  [`${JDBC}.namedparam.NamedParameterJdbcOperations`]: { like: NAMED },
  'org.springframework.r2dbc.core.DatabaseClient.sql': { sinks: querySink() },
  [`${JDBC}.simple.JdbcClient.sql`]: {
    sinks: querySink({ placeholder: ':name', binding: 'statement', variant: 'client' }),
  },

  'javax.persistence.EntityManagerFactory.createEntityManager': { returns: ENTITY_MANAGER },
  [`{${ENTITY_MANAGER},${SESSION}}.create{,Selection,Mutation}Query`]: { sinks: JPQL },
  [`{${ENTITY_MANAGER},${SESSION}}.create{Native,SQL,NativeMutation}Query`]: { sinks: NATIVE },
  'org.hibernate.SessionFactory.{openSession,getCurrentSession,openStatelessSession}': { returns: SESSION },
  'org.hibernate.{StatelessSession,classic.Session}': { like: SESSION },
  '{org.hibernate.criterion.Restrictions.sqlRestriction,org.springframework.orm.hibernate{3,4,5}.HibernateTemplate.{find,bulkUpdate},org.springframework.data.jpa.domain.JpaSort.unsafe,javax.jdo.Query.setFilter}':
    { sinks: [sqlSink()] },
  '*.{save,saveAndFlush,persist,merge,saveOrUpdate}': { sinks: [SAVES_BOUND_ENTITY] },
  '{org.jdbi.v3.core.Handle.{createQuery,createUpdate,execute,select},org.jooq.DSLContext.{fetch,fetchOne,execute,query,resultQuery},org.jooq.impl.DSL.{sql,condition}}':
    { sinks: querySink() },
  'com.jfinal.plugin.activerecord.Db.{find,findFirst,query,update,delete}': { sinks: [sqlSinkByText()] },
  'com.github.pagehelper.PageHelper.orderBy': { sinks: [sqlSink()] },
  'com.baomidou.mybatisplus.core.conditions.{query.{,Lambda}Query,update.{,Lambda}Update}Wrapper': { like: WRAPPER },
  [`${WRAPPER}.*`]: { returns: 'receiver' },
  [`${WRAPPER}.{last,apply,having,exists,notExists,setSql}`]: {
    returns: 'receiver',
    sinks: fixedByHand(READ_AGAIN, [sqlSink()]),
  },
  [`${WRAPPER}.{inSql,notInSql}`]: { returns: 'receiver', sinks: fixedByHand(READ_AGAIN, [sqlSink({}, [1])]) },
  'android.database.sqlite.SQLiteDatabase.{rawQuery,execSQL}': { sinks: [sqlSink({ dialect: 'sqlite' })] },
  'org.apache.commons.dbutils.QueryRunner.{query,update,insert}': { sinks: [sqlSinkByText(0), sqlSinkByText(1)] },
  [`{${STATEMENT}.{execute,executeQuery,executeUpdate},java.sql.Connection.prepareStatement}`]: {
    evaluate: runsStatement,
  },
  '*.getString': { evaluate: fetchedColumn },
  '*.{execute,executeQuery,executeUpdate,addBatch,query,queryFor{Object,List,Map},update,create{,Native,SQL}Query}': {
    sinks: [sqlSinkByText()],
  },

  '{org.bson.{Document,BsonDocument}.parse,com.mongodb.{BasicDBObject.parse,util.JSON.parse,client.model.Filters.where},org.springframework.data.mongodb.core.query.BasicQuery}':
    { sinks: [JSON_QUERY] },
  '{org.bson.Document,com.mongodb.BasicDBObject}{,.put,.append}': {
    sinks: [{ ...JSON_QUERY, at: [1], when: (call) => stringAt(call, 0) === '$where' }],
  },
};
