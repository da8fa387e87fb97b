import { type EntryRule, fixedByHand, type Models } from '../../../analysis/library/model.ts';
import { pathSink } from '../../../analysis/library/paths.ts';
import { lastName } from '../../../analysis/library/settings/surroundings.ts';
import { sqlSink } from '../../../analysis/library/sql.ts';
import { requestBinder } from './binding.ts';
import { REQUEST } from './http.ts';
import { HEADER, input, inputs, uploadedFile } from './requests.ts';
import { argumentAt, bodySinks, leaks, redirect, WRITER } from './responses.ts';
import { VALUES } from './urls.ts';

// Revel, Iris, GoFrame, Hertz, Macaron and go-restful: what their handlers read and send. Their routes are not listed.

const REVEL = 'github.com/revel/revel.Controller';
const IRIS = 'github.com/kataras/iris.Context';
const FRAME = 'github.com/gogf/gf';
const FRAME_REQUEST = `${FRAME}/net/ghttp.Request`;
const HERTZ = 'github.com/cloudwego/hertz/pkg/app.RequestContext';
const MACARON = 'gopkg.in/macaron.Context';
const RESTFUL = 'github.com/emicklei/go-restful.Request';
const NOT_STRINGS = 'This framework passes values that may not be strings.';

/** Revel fills the parameters of an exported method that gives a `revel.Result`. */
export const revelAction: EntryRule = ({ node: { name, receiver, returns, parameters } }) => {
  const isAction = receiver && returns?.op === 'field' && returns.key === 'Result' && /^[A-Z]/.test(name);
  return isAction && lastName(returns.object) === 'revel'
    ? { parameters: parameters.map(() => ({ source: 'text', converted: true })) }
    : undefined;
};

export const smallFrameworks: Models = {
  [`${REVEL}.Params.Get`]: input('form'),
  [`${REVEL}.Params.{Values,Query,Form,Route}`]: { source: 'form', type: VALUES },
  [`${REVEL}.Params.{Bind,BindJSON}`]: requestBinder(),
  [`${REVEL}.RenderHTML`]: { sinks: bodySinks('html', argumentAt(0)) },
  [`${REVEL}.RenderFileName`]: { sinks: [pathSink(0)] },
  [`${REVEL}.Redirect`]: redirect(0),

  [`${IRIS}.{URLParam{,Default,Trim},FormValue{,Default},PostValue{,Default,Trim}}`]: input('form'),
  [`${IRIS}.{URLParams,FormValues}`]: inputs('form'),
  [`${IRIS}.Params`]: { returns: `${IRIS}.%Parameters` },
  [`{${IRIS}.%Parameters.Get{,String},${HERTZ}.Param,${MACARON}.Params,${RESTFUL}.PathParameter}`]: input('path'),
  [`{${IRIS}.GetCookie,${HERTZ}.Cookie,${MACARON}.GetCookie}`]: input('cookie'),
  [`{${IRIS}.GetHeader,${HERTZ}.GetHeader,${FRAME_REQUEST}.GetHeader,${RESTFUL}.HeaderParameter}`]: HEADER,
  [`${IRIS}.Read{JSON,XML,Form,Query,Body}`]: requestBinder(),
  [`${IRIS}.FormFile`]: { evaluate: uploadedFile },
  [`${IRIS}.Request`]: { returns: REQUEST },
  [`${IRIS}.ResponseWriter`]: { returns: WRITER },
  [`${IRIS}.HTML`]: { sinks: bodySinks('html', argumentAt(0)) },
  [`${IRIS}.JSON`]: { sinks: leaks(0) },
  [`{${IRIS}.{SendFile,ServeFile},${HERTZ}.File,${MACARON}.ServeFile}`]: { sinks: [pathSink(0)] },
  [`{${IRIS},${MACARON},${FRAME_REQUEST}.Response}.{Redirect,RedirectTo}`]: redirect(0),

  [`${FRAME_REQUEST}.Get{,Query,Form,Request,Router,String}`]: input('form'),
  [`${FRAME_REQUEST}.GetBody{,String}`]: { returnsSource: 'data' },
  [`${FRAME_REQUEST}.Parse{,Query,Form}`]: requestBinder(),
  [`${FRAME_REQUEST}.Response.Write{,ln,Exit}`]: {
    sinks: fixedByHand(NOT_STRINGS, bodySinks('sniffed', argumentAt(0))),
  },
  [`${FRAME_REQUEST}.Response.ServeFile{,Download}`]: { sinks: [pathSink(0)] },
  [`${FRAME}/frame/g.DB`]: { returns: `${FRAME}/database/gdb.DB` },
  [`${FRAME}/database/gdb.DB.{Query,Exec,GetAll,GetOne,GetValue,GetArray}`]: { sinks: [sqlSink({}, [1])] },

  [`${HERTZ}.{Query,DefaultQuery,PostForm,DefaultPostForm,FormValue}`]: input('form'),
  [`${HERTZ}.Bind{,AndValidate,JSON,Query,Form}`]: requestBinder(),
  [`${HERTZ}.Redirect`]: { sinks: fixedByHand(NOT_STRINGS, redirect(1).sinks) },

  [`${MACARON}.Query{,Trim,Strings}`]: input('form'),

  [`${RESTFUL}.QueryParameter{,s}`]: input('form'),
  [`${RESTFUL}.ReadEntity`]: requestBinder(),
  [`${RESTFUL}.Request`]: { type: REQUEST },
};
