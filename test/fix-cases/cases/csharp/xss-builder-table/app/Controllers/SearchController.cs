using System.Text;
using Microsoft.AspNetCore.Mvc;

namespace Shop.Controllers;

[Route("search")]
public class SearchController : Controller
{
    [HttpGet]
    public ContentResult Index(string? q, int page = 1)
    {
        var html = new StringBuilder("<form>");
        html.AppendFormat("<input name='q' value='{0}'></form>", q);
        html.Append("<p>Page ").Append(page).Append(" for ").Append(q).Append("</p>");
        return new ContentResult { Content = html.ToString(), ContentType = "text/html" };
    }
}
