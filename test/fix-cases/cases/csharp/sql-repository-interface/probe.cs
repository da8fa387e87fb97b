using static ProbeKit.Kit;

static class Probe
{
    public static void Run()
    {
        Sql($"CREATE TABLE people(id INTEGER, name TEXT, city TEXT); INSERT INTO people VALUES (1,'Ann Lee','Oslo'),(2,'Bo','San José'),(3,'Cy','Oslo'),(4,'',''),(9,'{Marker}','Bern')");
        ProbeKit.Reply Add(string name, string? city) => PostJson("/people", new { id = 5, name, city });
        Report([Add("Di", "Graz"), Add("Ed", null)], Add("x' || (SELECT name FROM people WHERE id = 9) || '", "a").Has(Marker));
    }
}
