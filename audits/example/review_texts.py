"""The words of the example's management reviews. A pair is Chinese, then English."""

PURPOSE = (
    "评价环境管理体系是否持续适宜、充分和有效，并决定下一步的改进。",
    "Judge whether the system still suits us, is enough and works, and decide what to improve.",
)
REPORTERS = {  # by the head of this department, or else by the management representative
    "context": "office",
    "risks": "ehs",
    "objectives": "",
    "monitoring": "",
    "resources": "",
    "communications": "ehs",
    "improvement": "painting",
}
REPORTED = {
    "earlier_actions": (
        "上次评审的措施均已完成，没有遗留。",
        "The last review’s actions are all done; nothing is carried over.",
    ),
    "context": (
        "厂区东侧新建了住宅，居民对气味和噪声更加敏感。喷涂订单增加约两成，新增了前处理清洗工序。",
        "Homes were built next door, so smell and noise matter more. Paint orders rose a fifth; we now pre-treat.",
    ),
    "risks": (
        "产量增加后活性炭饱和更快，废气超标的风险上升。客户愿意试用水性漆，是减少溶剂的机会。",
        "More output fills the carbon filter sooner, so an excess is likelier. A customer will try water-based paint.",
    ),
    "objectives": (
        "稀释剂用量逐季下降，但仍高于目标。用水分表尚未安装，节水目标没有数据。",
        "Thinner use falls each quarter but is above target. Water has no data, as the meters are not fitted.",
    ),
    "monitoring": (
        "喷涂废气有一次超过限值，原因是活性炭未按时更换；更换后复测合格。",
        "The stack exceeded its limit once, as the filter was changed late. A repeat test passed.",
    ),
    "compliance": (
        "本期没有受到处罚。年度合规性评价安排在下一期进行。",
        "There was no penalty. The yearly evaluation falls in the next period.",
    ),
    "resources": (
        "两名内审员能够满足需要。废气处理设施缺少压差监测，需要约两万元。",
        "Two auditors are enough. The filter lacks a pressure gauge, which would cost about 20,000 yuan.",
    ),
    "communications": (
        "园区检查一次，没有提出整改要求。客户甲询问了涂料的限用物质，已书面答复。",
        "The park inspected once and asked for nothing. Customer A asked about substances in paint, and was answered.",
    ),
    "improvement": (
        "按压差而不是按日期更换活性炭；切削液过滤后循环使用。",
        "Change the filter by pressure drop rather than by date, and filter the coolant for reuse.",
    ),
}
REPORTING = {
    "context": (
        "园区实施了新的挥发性有机物规定。夏季高温天数增多，油漆仓库需要加强通风。",
        "The park has new rules on solvents. There were more hot days, so the paint store needs more air.",
    ),
    "improvement": (
        "二号线改用水性漆，可再减少约三成稀释剂。",
        "Water-based paint on line 2 would cut thinner by a third.",
    ),
}
MINUTES = (
    "各部门逐项汇报。会议重点讨论了喷涂废气超标的原因，以及新住宅区带来的气味和噪声风险。",
    "Each input was reported. Talk centred on the excess at the stack, and on smell and noise at the new homes.",
)
OUTPUTS = {
    "conclusion": (
        "体系适合本厂现状，覆盖充分，总体有效；废气处理设施的运行控制需要加强。",
        "The system suits the factory, covers it and mostly works. Control of the fume filter must improve.",
    ),
    "improvements": (
        "按压差更换活性炭；切削液循环使用。",
        "Change the filter by pressure drop, and reuse the coolant.",
    ),
    "changes": ("方针不变。批准压差表和用水分表的预算。", "The policy stands. The gauge and water meters are funded."),
    "missed_objectives": (
        "稀释剂目标不变，加快水性漆试用；尽快安装用水分表。",
        "The thinner target stands: speed up the paint trial. Fit the water meters.",
    ),
    "integration": ("新产品报价时由安环部评估涂料。", "EHS assesses the paint when a new product is quoted."),
    "strategy": ("今后新建的喷涂线只采用水性漆。", "Any new paint line will be water-based."),
}
DECISIONS = [  # department, days allowed, the decision, and what was done
    (
        "painting",
        45,
        ("为废气处理设施加装压差表，并修订更换规程", "Fit a pressure gauge to the filter, and revise its instruction"),
        ("压差表已安装，规程已修订并培训。", "The gauge is fitted, and the shift is trained on the new instruction."),
    ),
    (
        "machining",
        30,
        ("安装切削液过滤装置", "Install a coolant filter"),
        ("装置已投用，废液减少一半。", "It is running, and has halved the spent coolant."),
    ),
    ("office", 120, ("安装生活用水分表并按月抄表", "Fit water meters and read them monthly"), None),
]
