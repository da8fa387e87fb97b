using static ProbeKit.Kit;

static class Probe
{
    public static void Run()
    {
        ProbeKit.Reply Unpack(params string[] names)
        {
            var bytes = new MemoryStream();
            using (var archive = new System.IO.Compression.ZipArchive(bytes, System.IO.Compression.ZipArchiveMode.Create))
            {
                foreach (var name in names) archive.CreateEntry(name);
            }
            return PostJson("/unpack", new { data = Convert.ToBase64String(bytes.ToArray()) });
        }
        var unpacked = Unpack("a.txt", "sub/b c.txt");
        Unpack("../escaped.txt");
        Report([unpacked, File.Exists("unpacked/sub/b c.txt")], File.Exists("escaped.txt"));
    }
}
