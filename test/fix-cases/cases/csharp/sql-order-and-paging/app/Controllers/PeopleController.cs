using System.Text;
using Microsoft.Data.Sqlite;
using Microsoft.AspNetCore.Mvc;

namespace Shop.Controllers;

[Route("people")]
public class PeopleController : Controller
{
    [HttpGet]
    public string List(string sort = "id", string direction = "asc", string skip = "0")
    {
        using var connection = new SqliteConnection("Data Source=app.db");
        connection.Open();
        var sql = new StringBuilder();
        sql.AppendLine("SELECT name FROM people WHERE id < 9");
        sql.AppendLine($"ORDER BY {sort} {direction}");
        sql.AppendLine("LIMIT 1 OFFSET " + skip);
        using var command = new SqliteCommand(sql.ToString(), connection);
        return $"{command.ExecuteScalar()}";
    }
}
